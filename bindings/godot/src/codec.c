#include "codec.h"

_Thread_local const char *codec_fault;

static BatonResult fail(BatonResult result, const char *cause) {
  codec_fault = cause;
  return result;
}

#ifdef WITHOUT_OPUS

static BatonResult lack(void) { return fail(BATON_ERR_OTHER, "this build of the addon has no libopus, and so no voice"); }

BatonResult baton_codec_new(BatonCodec *codec) { return lack(); }
BatonResult baton_codec_free(BatonCodec codec) { return lack(); }
BatonResult baton_codec_encode(BatonCodec codec, const float *samples, size_t sample_count, char *out, size_t capacity, size_t *count) { return lack(); }
BatonResult baton_codec_decode(BatonCodec codec, const BatonVoiceFrame *frame, float *out, size_t capacity, size_t *count) { return lack(); }

#else

#include <opus.h>

/* Twice the players of the largest room. A codec's handle is its place here, from 1. */
enum { MOST_CODECS = 512 };

static struct {
  OpusEncoder *encoder;
  OpusDecoder *decoder;
} codecs[1 + MOST_CODECS];

static BatonResult check(BatonCodec codec) {
  return codec <= MOST_CODECS && codecs[codec].encoder ? BATON_OK : fail(BATON_ERR_STALE, "there is no such codec");
}

static BatonResult give(int size, size_t *count) {
  *count = size < 0 ? 0 : (size_t)size;
  return size < 0 ? fail(BATON_ERR_INVALID, opus_strerror(size)) : BATON_OK;
}

BatonResult baton_codec_new(BatonCodec *codec) {
  for (*codec = 1; codecs[*codec].encoder; ++*codec) {
    if (*codec == MOST_CODECS) return fail(BATON_ERR_LIMIT, "512 codecs are open");
  }
  OpusEncoder *encoder = opus_encoder_create(BATON_CODEC_RATE, 1, OPUS_APPLICATION_VOIP, NULL);
  OpusDecoder *decoder = opus_decoder_create(BATON_CODEC_RATE, 1, NULL);
  if (!encoder || !decoder) {
    opus_encoder_destroy(encoder);
    opus_decoder_destroy(decoder);
    return fail(BATON_ERR_OTHER, "there is no memory for a codec");
  }
  opus_encoder_ctl(encoder, OPUS_SET_BITRATE(24000));
  opus_encoder_ctl(encoder, OPUS_SET_INBAND_FEC(1));
  opus_encoder_ctl(encoder, OPUS_SET_PACKET_LOSS_PERC(5));
  codecs[*codec].encoder = encoder, codecs[*codec].decoder = decoder;
  return BATON_OK;
}

BatonResult baton_codec_free(BatonCodec codec) {
  if (check(codec) != BATON_OK) return BATON_ERR_STALE;
  opus_encoder_destroy(codecs[codec].encoder);
  opus_decoder_destroy(codecs[codec].decoder);
  codecs[codec].encoder = NULL;
  return BATON_OK;
}

/* The extension's lists always have room for a frame, so neither of these looks at the capacity. */

BatonResult baton_codec_encode(BatonCodec codec, const float *samples, size_t sample_count, char *out, size_t capacity, size_t *count) {
  if (check(codec) != BATON_OK) return BATON_ERR_STALE;
  if (sample_count != BATON_CODEC_FRAME) return fail(BATON_ERR_INVALID, "a frame has 960 samples");
  return give(opus_encode_float(codecs[codec].encoder, samples, BATON_CODEC_FRAME, (unsigned char *)out, BATON_MAX_VOICE_FRAME), count);
}

BatonResult baton_codec_decode(BatonCodec codec, const BatonVoiceFrame *frame, float *out, size_t capacity, size_t *count) {
  if (check(codec) != BATON_OK) return BATON_ERR_STALE;
  if (!frame) return fail(BATON_ERR_NULL, "the frame is null");
  BatonBytes from = frame->lost ? frame->next : frame->data;
  const unsigned char *data = from.size ? (const unsigned char *)from.data : NULL;
  return give(opus_decode_float(codecs[codec].decoder, data, (opus_int32)from.size, out, BATON_CODEC_FRAME, frame->lost), count);
}

#endif
