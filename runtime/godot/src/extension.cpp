// The library's entry point, which grassbake.gdextension names.
#include "grass_streamer.h"
#include "native_class.h"

#include <utility>

#ifdef _WIN32
#define GRASSBAKE_GODOT_EXPORT __declspec(dllexport)
#else
#define GRASSBAKE_GODOT_EXPORT __attribute__((visibility("default")))
#endif

namespace grassbake::godot {
namespace {

/// Not a static object, whose destructor could run after the engine's.
NativeClass* streamerClass = nullptr;

void initialize(void* library, GDExtensionInitializationLevel level) {
    if (level != GDEXTENSION_INITIALIZATION_SCENE)
        return;
    streamerClass = new NativeClass(library, "GrassStreamer", std::type_identity<GrassStreamer>());
    NativeClass& methods = *streamerClass;
    methods.add("open", &GrassStreamer::open, {"system_path"});
    methods.add("open_packed", &GrassStreamer::openPacked, {"path"});
    methods.add("open_packed_set", &GrassStreamer::openPackedSet, {"folder", "file_names"});
    methods.add("close", &GrassStreamer::close);
    methods.add("get_stamp", &GrassStreamer::stampOf, {"system_path"});
    methods.add("take_errors", &GrassStreamer::takeErrors);
    methods.add("get_layer_names", &GrassStreamer::layerNames);
    methods.add("get_look_fields", &GrassStreamer::lookFields);
    methods.add("get_baked_look", &GrassStreamer::bakedLook, {"layer", "field"});
    methods.add("set_look", &GrassStreamer::setLook, {"layer", "field", "value"});
    methods.add("cut", &GrassStreamer::cut, {"centre", "radius", "height", "seconds"});
    methods.add("regrow", &GrassStreamer::regrow, {"centre", "radius"});
    methods.add("save_cuts", &GrassStreamer::saveCuts);
    methods.add("load_cuts", &GrassStreamer::loadCuts, {"saved"});
    methods.add("update", &GrassStreamer::update, {"frame", "waits_for_streaming"});
    methods.add("get_statistics", &GrassStreamer::statistics);
    methods.add("get_table", &GrassStreamer::table);
    methods.add("get_page_layer", &GrassStreamer::pageLayer, {"layer"});
    methods.add("get_atlas", &GrassStreamer::atlas);
    methods.add("get_indices", &GrassStreamer::indices, {"draw"});
}

void deinitialize(void* /*library*/, GDExtensionInitializationLevel level) {
    if (level == GDEXTENSION_INITIALIZATION_SCENE)
        delete std::exchange(streamerClass, nullptr);
}

} // namespace
} // namespace grassbake::godot

extern "C" GRASSBAKE_GODOT_EXPORT GDExtensionBool grassbakeGodotInit(GDExtensionInterfaceGetProcAddress getProcAddress,
                                                                     GDExtensionClassLibraryPtr library,
                                                                     GDExtensionInitialization* initialization) {
    namespace godot = grassbake::godot;
    godot::getProcAddress = getProcAddress;
    *initialization = {GDEXTENSION_INITIALIZATION_SCENE, library, godot::initialize, godot::deinitialize};
    return 1;
}
