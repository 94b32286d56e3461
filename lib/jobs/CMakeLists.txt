grassbake_library(jobs src/bake_job.cpp src/depfile.cpp src/diff_job.cpp src/export_job.cpp src/reports.cpp)
grassbake_compile_quickly(grassbake_jobs)
target_link_libraries(grassbake_jobs
    PUBLIC grassbake::diff grassbake::export grassbake::tiling nlohmann_json::nlohmann_json
    PRIVATE grassbake::image grassbake::import grassbake::plants fmt::fmt-header-only TBB::tbb)

grassbake_c_library(bake_c src/bake_api.cpp)
grassbake_compile_quickly(grassbake_bake_c)
target_link_libraries(grassbake_bake_c PRIVATE grassbake::jobs)
