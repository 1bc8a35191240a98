/* Writes a picture as JPEG at several qualities, with and without halving its colours, and reads each. */
#include "driver.h"
#define STB_IMAGE_IMPLEMENTATION
#include "stb_image.h"
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include "stb_image_write.h"

enum { WIDTH = 800, HEIGHT = 600 };
static unsigned char picture[3 * WIDTH * HEIGHT], file[sizeof picture];
static int file_size;

static void keep(void *unused, void *bytes, int size) {
    require(file_size + size <= (int)sizeof file, "fit in the buffer");
    memcpy(file + file_size, bytes, size);
    file_size += size;
}

int main(int argc, char **argv) {
    choose_input(argc, argv);
    for (int at = 0; at < (int)sizeof picture; at++) {
        int x = at / 3 % WIDTH, y = at / 3 / WIDTH;
        picture[at] = (x * x + y * y * (1 + at % 3)) / 1500 % 200 + random_below(x / 100 * 4 + 1);
    }
    for (int quality = 35; quality <= 95; quality += 30) {
        file_size = 0;
        require(stbi_write_jpg_to_func(keep, NULL, WIDTH, HEIGHT, 3, picture, quality), "write");
        for (int round = 0; round < 30; round++) {
            int width, height, channels;
            unsigned char *pixels = stbi_load_from_memory(file, file_size, &width, &height, &channels, 4);
            require(pixels && width == WIDTH && height == HEIGHT, "read");
            if (round == 0) mix_bytes(pixels, 4 * WIDTH * HEIGHT);
            stbi_image_free(pixels);
        }
    }
    return print_checksum();
}
