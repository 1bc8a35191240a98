/* Draws outlines of curves, as a font's glyphs are, in shades of grey and at many sizes. */
#include "driver.h"
#include <freetype/freetype.h>
#include <freetype/ftmodapi.h>
#include <freetype/ftoutln.h>

extern const FT_Module_Class ft_smooth_renderer_class;
FT_Memory FT_New_Memory(void);

enum { LARGEST = 160, POINTS = 16 };

/* The corners of a star around the middle of a square, in 64ths of a pixel. Most steer a curve. */
static void shape(FT_Outline *outline, int size) {
    static const int across[POINTS] = {8, 7, 6, 3, 0, -3, -6, -7, -8, -7, -6, -3, 0, 3, 6, 7};
    for (int at = 0; at < POINTS; at++) {
        int reach = size + random_below(3 * size);
        outline->points[at].x = 32 * size + across[at] * reach;
        outline->points[at].y = 32 * size + across[(at + POINTS / 4) % POINTS] * reach;
        outline->tags[at] = random_below(4) ? FT_CURVE_TAG_CONIC : FT_CURVE_TAG_ON;
    }
    outline->contours[0] = POINTS - 1;
}

int main(int argc, char **argv) {
    choose_input(argc, argv);
    FT_Library library;
    FT_Outline outline;
    require(FT_New_Library(FT_New_Memory(), &library) == 0, "start");
    require(FT_Add_Module(library, &ft_smooth_renderer_class) == 0, "add the renderer");
    require(FT_Outline_New(library, POINTS, 1, &outline) == 0, "make an outline");
    static unsigned char pixels[LARGEST * LARGEST];
    for (int glyph = 0; glyph < 50000; glyph++) {
        int size = 8 + random_below(1 + random_below(LARGEST - 8));
        FT_Bitmap bitmap = {.rows = size, .width = size, .pitch = size, .buffer = pixels,
                            .num_grays = 256, .pixel_mode = FT_PIXEL_MODE_GRAY};
        shape(&outline, size);
        memset(pixels, 0, size * size);
        require(FT_Outline_Get_Bitmap(library, &outline, &bitmap) == 0, "draw");
        mix_bytes(pixels, size * size);
    }
    return print_checksum();
}
