# libtiff's package names its codecs' targets without finding them, so it gets their files instead.
set(codecs Lerc jpeg lzma webp zstd)
list(TRANSFORM codecs REPLACE ".+" "${CMAKE_INSTALL_PREFIX}/lib/lib\\0.a")
set_target_properties(tiff PROPERTIES INTERFACE_LINK_LIBRARIES "${codecs};${ZLIB_LIBRARY_RELEASE}")
