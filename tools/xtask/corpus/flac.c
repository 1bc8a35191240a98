/* Encodes sound of 16 and of 24 bits at several levels, and decodes each result. */
#include "driver.h"
#include "FLAC/stream_decoder.h"
#include "FLAC/stream_encoder.h"

enum { FRAMES = 600000 };
static FLAC__int32 sound[2 * FRAMES];
static unsigned char packed[8 * FRAMES];
static size_t packed_size, bytes_read, samples_decoded;

/* A few resonators that are struck now and then, and some noise. */
static void compose(int bits) {
    int64_t position[4] = {0}, speed[4] = {0};
    for (int at = 0; at < FRAMES; at++) {
        int64_t sum = 0;
        for (int voice = 0; voice < 4; voice++) {
            if (random_below(training ? 3000 : 5000) == 0) speed[voice] = random_below(1 << 16);
            speed[voice] -= position[voice] * (9 + 70 * voice * voice) / 4096 + speed[voice] / 2048;
            sum += position[voice] += speed[voice];
        }
        sum = sum < -8000000 ? -8000000 : sum > 8000000 ? 8000000 : sum;
        sound[2 * at] = (sum + random_below(4096)) >> (24 - bits);
        sound[2 * at + 1] = (sum / 2 + position[0] / 8 + random_below(4096)) >> (24 - bits);
    }
}

static FLAC__StreamEncoderWriteStatus keep(const FLAC__StreamEncoder *encoder, const FLAC__byte *bytes,
                                           size_t size, uint32_t samples, uint32_t frame, void *unused) {
    require(packed_size + size <= sizeof packed, "fit in the buffer");
    memcpy(packed + packed_size, bytes, size);
    packed_size += size;
    return FLAC__STREAM_ENCODER_WRITE_STATUS_OK;
}

static FLAC__StreamDecoderReadStatus give(const FLAC__StreamDecoder *decoder, FLAC__byte *bytes,
                                          size_t *size, void *unused) {
    if (*size > packed_size - bytes_read) *size = packed_size - bytes_read;
    memcpy(bytes, packed + bytes_read, *size);
    bytes_read += *size;
    return *size ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
}

static FLAC__StreamDecoderWriteStatus check(const FLAC__StreamDecoder *decoder, const FLAC__Frame *frame,
                                            const FLAC__int32 *const channels[], void *unused) {
    for (uint32_t at = 0; at < frame->header.blocksize; at++)
        for (int channel = 0; channel < 2; channel++)
            require(channels[channel][at] == sound[samples_decoded++], "round trip");
    return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

static void complain(const FLAC__StreamDecoder *decoder, FLAC__StreamDecoderErrorStatus status, void *unused) {
    require(0, "decode without an error");
}

static void round_trip(int bits, int level) {
    packed_size = bytes_read = samples_decoded = 0;
    FLAC__StreamEncoder *encoder = FLAC__stream_encoder_new();
    FLAC__stream_encoder_set_bits_per_sample(encoder, bits);
    FLAC__stream_encoder_set_compression_level(encoder, level);
    require(FLAC__stream_encoder_init_stream(encoder, keep, NULL, NULL, NULL, NULL) == 0, "start to encode");
    require(FLAC__stream_encoder_process_interleaved(encoder, sound, FRAMES), "encode");
    require(FLAC__stream_encoder_finish(encoder), "finish");
    FLAC__stream_encoder_delete(encoder);
    mix_bytes(packed, packed_size);

    FLAC__StreamDecoder *decoder = FLAC__stream_decoder_new();
    require(FLAC__stream_decoder_init_stream(decoder, give, NULL, NULL, NULL, NULL, check, NULL, complain, NULL) == 0,
            "start to decode");
    require(FLAC__stream_decoder_process_until_end_of_stream(decoder), "decode");
    require(samples_decoded == 2 * FRAMES, "decode every sample");
    FLAC__stream_decoder_delete(decoder);
}

int main(int argc, char **argv) {
    choose_input(argc, argv);
    for (int bits = 16; bits <= 24; bits += 8) {
        compose(bits);
        for (int level = 2; level <= 8; level += 3) round_trip(bits, level);
    }
    return print_checksum();
}
