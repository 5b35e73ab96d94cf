/* Opus for BatonVoice: mono, at 48 kHz, in frames of 20 ms. It is written as baton.h is, so
 * that it reaches GDScript in the same way. Use it from one thread. */
#ifndef CODEC_H
#define CODEC_H

#include "baton.h"

enum { BATON_CODEC_RATE = 48000, BATON_CODEC_FRAME = 960 };

/* An encoder and a decoder. */
typedef uint64_t BatonCodec;

/* Why this thread's last call here failed. */
extern _Thread_local const char *codec_fault;

BatonResult baton_codec_new(BatonCodec *codec);
BatonResult baton_codec_free(BatonCodec codec);
BatonResult baton_codec_encode(BatonCodec codec, const float *samples, size_t sample_count, char *out, size_t capacity, size_t *count);
BatonResult baton_codec_decode(BatonCodec codec, const BatonVoiceFrame *frame, float *out, size_t capacity, size_t *count);

#endif
