#!/usr/bin/env bash
# Usage: build.sh CACHE [--tests]
# Cross-builds grassbake's libraries from Debian 13's source packages, as static libraries in CACHE/prefix. A library is
# built again only when its options change. --tests adds the test frameworks.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
cache=$1
prefix=$cache/prefix
mkdir -p "$cache"/{apt/lists/partial,build,done,source} "$prefix/licences"

# apt with lists of its own, so that the system's need no source packages.
apt_sources() {
    apt-get -qq -o Dir::Etc::SourceList="$cache/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o Dir::State::Lists="$cache/apt/lists" -o Dir::Cache="$cache/apt" -o APT::Sandbox::User="$(id -un)" "$@"
}

unpack() {
    [[ ! -d $cache/source/$1 ]] || return 0
    if [[ ! -v listed ]]; then
        # shellcheck disable=SC2016 # apt expands it
        listed=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
        echo "deb-src $listed trixie main" >"$cache/apt/sources.list"
        apt_sources update
    fi
    local work
    work=$(mktemp -d "$cache/source/.XXXXXX")
    (cd "$work" && apt_sources source --download-only "$1" && dpkg-source -q --no-check -x ./*.dsc tree >/dev/null)
    mv "$work/tree" "$cache/source/$1"
    rm -r "$work"
}

# shipped PACKAGE...: unpacks source packages whose code ends up in the programs, and keeps their licences.
shipped() {
    for package in "$@"; do
        unpack "$package"
        cp -u "$cache/source/$package/debian/copyright" "$prefix/licences/$package.txt"
    done
}

# build NAME SOURCE OPTION...: NAME.cmake, beside this script, adjusts the library's targets.
build() {
    local name=$1 source=$2 options=("${@:3}") state log=$cache/build/$1.log
    state=$({
        echo "${options[*]}"
        cat "$here/../mingw.cmake" "$source/CMakeLists.txt" "$here/$name.cmake" 2>/dev/null || true
    } | sed '/^ *#/d' | sha256sum)
    [[ $state != "$(cat "$cache/done/$name" 2>/dev/null)" ]] || return 0

    echo "Building $name"
    echo "cmake_language(DEFER DIRECTORY \${CMAKE_SOURCE_DIR} CALL include \"$here/$name.cmake\" OPTIONAL)" \
        >"$cache/build/$name.hook"
    {
        cmake -S "$source" -B "$cache/build/$name" -G Ninja --toolchain "$here/../mingw.cmake" -Wno-dev \
            -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_BUILD_TYPE=Release \
            -DCMAKE_{C,CXX}_FLAGS_RELEASE='-O2 -DNDEBUG -ffp-contract=off' -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF \
            -DZLIB_USE_STATIC_LIBS=ON -DCMAKE_PROJECT_TOP_LEVEL_INCLUDES="$cache/build/$name.hook" "${options[@]}" &&
            cmake --build "$cache/build/$name" --target install
    } >"$log" 2>&1 || {
        tail -n 40 "$log"
        echo "$name did not build. See $log." >&2
        exit 1
    }
    echo "$state" >"$cache/done/$name"
}

# library PACKAGE OPTION...
library() {
    shipped "$1"
    build "$1" "$cache/source/$1" "${@:2}"
}

unity=(-DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0)

# The compiler's own libraries are linked in too, and Debian's notices refer to the common licences.
cp /usr/share/doc/gcc-mingw-w64-base/copyright "$prefix/licences/gcc.txt"
cp /usr/share/doc/mingw-w64-common/copyright "$prefix/licences/mingw-w64.txt"
cp -rL /usr/share/common-licenses "$prefix/licences"

shipped glfw3 glm imgui libstb tinygltf utfcpp vulkan-loader xxhash zlib
build loose "$here/loose" -DSOURCES="$cache/source"

library cli11 -DCLI11_BUILD_{DOCS,EXAMPLES,TESTS}=OFF
library fmtlib -DFMT_{DOC,TEST}=OFF
library nlohmann-json3 -DJSON_BuildTests=OFF
library highway -DHWY_ENABLE_{EXAMPLES,TESTS}=OFF -DHWY_FORCE_STATIC_LIBS=ON
library onetbb -DTBB_{ENABLE_IPO,STRICT,TEST}=OFF -DTBBMALLOC_BUILD=OFF -DTBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON
library glfw3 -DGLFW_BUILD_{DOCS,EXAMPLES,TESTS}=OFF
library meshoptimizer
library pugixml
library libspng -DSPNG_SHARED=OFF -DBUILD_EXAMPLES=OFF
library imath -DIMATH_INSTALL_SYM_LINK=OFF "${unity[@]}"
library openexr -DOPENEXR_{BUILD_TOOLS,INSTALL_EXAMPLES,INSTALL_TOOLS}=OFF

# TIFF's compressions
library lerc "${unity[@]}"
library libjpeg-turbo -DENABLE_SHARED=OFF -DWITH_{SIMD,TURBOJPEG}=OFF
library xz-utils -DXZ_{DOC,NLS,TOOL_LZMADEC,TOOL_LZMAINFO,TOOL_XZ,TOOL_XZDEC}=OFF -DXZ_THREADS=no
library libwebp -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,EXTRAS,GIF2WEBP,IMG2WEBP,LIBWEBPMUX,VWEBP,WEBPINFO,WEBPMUX}=OFF \
    -DWEBP_{ENABLE_SIMD,USE_THREAD}=OFF
shipped libzstd
build libzstd "$cache/source/libzstd/build/cmake" -DZSTD_BUILD_{DICTBUILDER,PROGRAMS,SHARED,TESTS}=OFF \
    -DZSTD_{LEGACY,MULTITHREAD}_SUPPORT=OFF
library tiff -Dtiff-{contrib,cxx,docs,tests,tools}=OFF -DCMAKE_DISABLE_FIND_PACKAGE_{CXX,GLUT,OpenGL}=ON

library draco -DDRACO_JS_GLUE=OFF
unpack assimp
sed -i '/-static-libgcc/d' "$cache/source/assimp/code/CMakeLists.txt" # Debian's patches make this line an error
# grassbake has its own readers for these formats, and the tests write their fixtures with the three exporters.
library assimp -DASSIMP_BUILD_{BLEND,FBX,GLTF,OBJ,PLY}_IMPORTER=OFF -DASSIMP_BUILD_ALL_EXPORTERS_BY_DEFAULT=OFF \
    -DASSIMP_BUILD_{COLLADA,FBX,STL}_EXPORTER=ON -DASSIMP_{BUILD_TESTS,BUILD_ZLIB,USE_CCACHE,WARNINGS_AS_ERRORS}=OFF \
    -DUNZIP_FOUND=ON -DASSIMP_BUILD_MINIZIP=ON

if [[ ${2:-} == --tests ]]; then
    unoptimised=-DCMAKE_CXX_FLAGS_RELEASE=-O0
    unpack googletest
    build googletest "$cache/source/googletest" "$unoptimised" -DCMAKE_CXX_STANDARD=20
    unpack rapidcheck
    build rapidcheck "$cache/source/rapidcheck" "$unoptimised" -DRC_ENABLE_GTEST=ON "${unity[@]}"
fi
