# The sorts are slow to compile. The baker sorts only 64-bit integers, upwards, so no other gets vector code.
file(GLOB sorts hwy/contrib/sort/vqsort_*.cc)
set_source_files_properties(${sorts} PROPERTIES COMPILE_OPTIONS "-O0;-DHWY_COMPILE_ONLY_SCALAR")
set_source_files_properties(hwy/contrib/sort/vqsort_u64a.cc PROPERTIES
    COMPILE_OPTIONS "-DHWY_DISABLED_TARGETS=~(HWY_AVX2|HWY_SSE2|HWY_EMU128|HWY_SCALAR)")
