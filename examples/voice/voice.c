/* Talks in a room, with libopus. It reads the microphone from its input and writes what
 * it hears to its output, both as 16-bit mono at 48 kHz, until the input ends:
 *
 *   examples/voice/build
 *   pcm="-q -t raw -f S16_LE -r 48000 -c 1 -B 60000"
 *   arecord $pcm | dist/linux-amd64/voice ws://127.0.0.1:8080/rooms/vr-room | aplay $pcm
 *
 * Wear headphones: nothing here cancels echo. A game would play each voice from its
 * player's head, where this only adds them up. */
#define _POSIX_C_SOURCE 200809L
#include <math.h>
#include <opus.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "baton.h"

enum { RATE = 48000, FRAME = RATE / 50, TICK_RATE = 100, MOST_VOICES = 16, MOST_QUEUED = 6 };
static const double frame_time = 0.02;

/* Another player, as we hear it. */
typedef struct {
  BatonPeerId peer;
  OpusDecoder *decoder;
  double heard_at;
  opus_int16 queue[MOST_QUEUED][FRAME];
  int queued;
  bool playing;
} Voice;

static BatonRoom room;
static Voice voices[MOST_VOICES];

static void fail(const char *why) {
  fprintf(stderr, "voice: %s\n", why);
  if (room) baton_close(room);
  exit(1);
}

static void must(BatonResult result) {
  if (result != BATON_OK) fail(baton_last_error());
}

static void must_opus(int error) {
  if (error < 0) fail(opus_strerror(error));
}

static double seconds(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + t.tv_nsec / 1e9;
}

static void sleep_until(double at) {
  struct timespec t = {(time_t)at, (long)(fmod(at, 1) * 1e9)};
  clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &t, NULL);
}

static OpusEncoder *new_encoder(void) {
  int error;
  OpusEncoder *encoder = opus_encoder_create(RATE, 1, OPUS_APPLICATION_VOIP, &error);
  must_opus(error);
  must_opus(opus_encoder_ctl(encoder, OPUS_SET_BITRATE(24000)));
  must_opus(opus_encoder_ctl(encoder, OPUS_SET_INBAND_FEC(1)));
  must_opus(opus_encoder_ctl(encoder, OPUS_SET_PACKET_LOSS_PERC(5)));
  return encoder;
}

static void speak(OpusEncoder *encoder, const opus_int16 *samples) {
  unsigned char frame[BATON_MAX_VOICE_FRAME];
  double squares = 0;
  for (int i = 0; i < FRAME; i++) squares += (double)samples[i] * samples[i];
  int size = opus_encode(encoder, samples, FRAME, frame, sizeof frame);
  must_opus(size);
  BatonResult result = baton_speak(room, (BatonBytes){(const char *)frame, size}, sqrt(squares / FRAME) / 32768);
  if (result != BATON_ERR_QUEUE_FULL) must(result);
}

/* Speaks what the microphone has ready, and returns false once that has ended. */
static bool record(OpusEncoder *encoder, double now) {
  static opus_int16 samples[FRAME];
  static size_t filled;
  static double due;
  /* A file is always ready, so this keeps the pace, with a little to spare for a fast sound card. */
  for (struct pollfd input = {STDIN_FILENO, POLLIN, 0}; due <= now && poll(&input, 1, 0) > 0;) {
    ssize_t n = read(STDIN_FILENO, (char *)samples + filled, sizeof samples - filled);
    if (n <= 0) return false;
    if ((filled += n) < sizeof samples) continue;
    speak(encoder, samples);
    filled = 0;
    due = fmax(due, now - 4 * frame_time) + 0.999 * frame_time;
  }
  return true;
}

/* Returns a player's voice. A new player gets the one that has been silent longest. */
static Voice *voice_of(BatonPeerId peer) {
  Voice *oldest = voices;
  for (Voice *v = voices; v < voices + MOST_VOICES; v++) {
    if (v->peer == peer) return v;
    if (v->heard_at < oldest->heard_at) oldest = v;
  }
  int error;
  opus_decoder_destroy(oldest->decoder);
  *oldest = (Voice){.peer = peer, .decoder = opus_decoder_create(RATE, 1, &error)};
  must_opus(error);
  return oldest;
}

static void decode(const BatonVoiceFrame *frame, double now) {
  Voice *v = voice_of(frame->peer);
  v->heard_at = now;
  if (v->queued == MOST_QUEUED) return;
  /* For a lost frame, Opus uses the copy in the next if it is given that, and otherwise guesses. */
  BatonBytes from = frame->lost ? frame->next : frame->data;
  const unsigned char *bytes = from.size > 0 ? (const unsigned char *)from.data : NULL;
  /* Another player may send anything, so a failure is only a gap. */
  if (opus_decode(v->decoder, bytes, from.size, v->queue[v->queued], FRAME, frame->lost) == FRAME) v->queued++;
}

static void hear(double now) {
  static BatonVoiceFrame frames[4096]; /* more than a full room has due at once */
  size_t count;
  must(baton_hear(room, now, frames, sizeof frames / sizeof *frames, &count));
  for (size_t i = 0; i < count; i++) decode(&frames[i], now);
}

/* Writes the next frame of all voices. One that starts waits a frame, so that it does not run dry. */
static void play(void) {
  int sum[FRAME] = {0};
  opus_int16 mixed[FRAME];
  for (Voice *v = voices; v < voices + MOST_VOICES; v++) {
    bool waits = !v->playing;
    if (!(v->playing = v->queued > 0) || waits) continue;
    for (int i = 0; i < FRAME; i++) sum[i] += v->queue[0][i];
    memmove(v->queue, v->queue + 1, --v->queued * sizeof *v->queue);
  }
  for (int i = 0; i < FRAME; i++) mixed[i] = sum[i] > 32767 ? 32767 : sum[i] < -32768 ? -32768 : sum[i];
  if (write(STDOUT_FILENO, mixed, sizeof mixed) < 0) fail("cannot write the sound");
}

/* A game would react to these. Left unread, they would pile up. */
static void skip_news(void) {
  static BatonEvent events[4096];
  static BatonMessage messages[4096];
  size_t count;
  baton_events(room, events, sizeof events / sizeof *events, &count);
  baton_messages(room, messages, sizeof messages / sizeof *messages, &count);
}

int main(int argc, char **argv) {
  if (argc != 2) fail("give the URL of a room, such as ws://127.0.0.1:8080/rooms/vr-room");
  OpusEncoder *encoder = new_encoder();
  BatonConfig config = {.tick_rate = TICK_RATE, .spectator = true}; /* so that it needs no physics */
  must(baton_join(argv[1], &config, NULL, &room));
  while (baton_join_status(room) == BATON_ERR_JOINING) sleep_until(seconds() + frame_time);
  must(baton_join_status(room));

  for (double now = seconds(), played = now; record(encoder, now); sleep_until(now += 1.0 / TICK_RATE)) {
    must(baton_tick(room, now));
    must(baton_commit(room, NULL, 0));
    skip_news();
    hear(now);
    for (; played <= now; played += frame_time) play();
  }
  must(baton_close(room));
  opus_encoder_destroy(encoder);
  return 0;
}
