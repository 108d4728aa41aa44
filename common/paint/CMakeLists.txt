find_package(GIF 5.1 REQUIRED)
find_package(PNG REQUIRED)

lifeboard_module(paint
    SOURCES
        camera.c
        gif_write.c
        palette.c
        png_write.c
        raster.c
    USES life
    LINKS GIF::GIF PNG::PNG)
