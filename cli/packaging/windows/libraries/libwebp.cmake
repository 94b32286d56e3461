# libtiff links only libwebp.a, so that takes in the library that its encoder needs. Nothing encodes.
target_sources(webp PRIVATE $<TARGET_OBJECTS:sharpyuv>)
foreach(target sharpyuv webpdspdecode webpencode webputilsdecode)
    target_compile_options(${target} PRIVATE -O0)
endforeach()
