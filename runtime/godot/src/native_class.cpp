#include "native_class.h"

#include <grassbake/error.h>

namespace grassbake::godot {
namespace {

using Method = NativeClass::Method;

constexpr const char* kParentClass = "RefCounted";
constexpr GDExtensionInt kObjectNotificationHash = 4023243586;
constexpr int kNotificationPostinitialize = 0;
constexpr uint32_t kUsageDefault = 6;
constexpr uint32_t kUsageNilIsVariant = 1U << 17;

Variant guardedCall(const Method& method, void* instance, std::span<const Variant> arguments) {
    try {
        return method.body(instance, arguments);
    } catch (const std::exception&) {
        GODOT(PrintError, print_error)(caughtMessage().c_str(), method.name, "grassbake", 0, 0);
        return Variant::construct(method.result);
    }
}

GDExtensionCallError mismatchOf(const Method& method, std::span<const Variant> arguments) {
    const auto expected = static_cast<int32_t>(method.parameters.size());
    if (std::ssize(arguments) != expected)
        return {std::ssize(arguments) < expected ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS
                                                 : GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS,
                0, expected};
    const auto converts = GODOT(VariantCanConvertStrict, variant_can_convert_strict);
    for (size_t index = 0; index < arguments.size(); ++index)
        if (const auto type = method.parameters[index].type; converts(arguments[index].type(), type) == 0)
            return {GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, static_cast<int32_t>(index), static_cast<int32_t>(type)};
    return {GDEXTENSION_CALL_OK};
}

/// For untyped scripts.
void callWithVariants(void* user, void* instance, const GDExtensionConstVariantPtr* given, GDExtensionInt count,
                      GDExtensionVariantPtr result, GDExtensionCallError* error) {
    const Method& method = *static_cast<const Method*>(user);
    std::vector<Variant> arguments;
    for (const GDExtensionConstVariantPtr argument : std::span(given, static_cast<size_t>(count)))
        arguments.push_back(Variant::copyOf(argument));
    *error = mismatchOf(method, arguments);
    if (error->error == GDEXTENSION_CALL_OK)
        guardedCall(method, instance, arguments).toNative(GDEXTENSION_VARIANT_TYPE_NIL, result);
}

/// For typed ones.
void callWithPointers(void* user, void* instance, const GDExtensionConstTypePtr* given, GDExtensionTypePtr result) {
    const Method& method = *static_cast<const Method*>(user);
    std::vector<Variant> arguments;
    for (const NativeClass::Parameter& parameter : method.parameters)
        arguments.push_back(Variant::ofNative(parameter.type, given[arguments.size()]));
    const Variant returned = guardedCall(method, instance, arguments);
    if (method.returns)
        returned.toNative(method.result, result);
}

} // namespace

std::string caughtMessage() {
    const Error error = caughtError();
    return "error[" + error.id() + "]: " + error.what() + ". " + error.remedy();
}

void NativeClass::registerClass() {
    GDExtensionClassCreationInfo4 info{.is_exposed = 1, .class_userdata = this};
    info.create_instance_func = [](void* user, GDExtensionBool notifies) -> GDExtensionObjectPtr {
        const NativeClass& self = *static_cast<const NativeClass*>(user);
        void* object = GODOT(ClassdbConstructObject2, classdb_construct_object2)(Name(kParentClass).native());
        GODOT(ObjectSetInstance, object_set_instance)(object, self.name_.native(), self.create_());
        if (notifies != 0)
            std::ignore = Variant::callEngine("Object", "notification", kObjectNotificationHash, object,
                                              {kNotificationPostinitialize});
        return object;
    };
    info.free_instance_func = [](void* user, void* instance) { static_cast<NativeClass*>(user)->destroy_(instance); };
    const auto add = GODOT(ClassdbRegisterExtensionClass4, classdb_register_extension_class4);
    add(library_, name_.native(), Name(kParentClass).native(), &info);
}

NativeClass::~NativeClass() {
    GODOT(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class)(library_, name_.native());
}

void NativeClass::addMethod(Method added) {
    Method& method = methods_.emplace_back(std::move(added));
    std::deque<Name> names;
    const auto nameOf = [&](const char* text) { return names.emplace_back(text).native(); };
    const Text noHint;
    const auto infoOf = [&](Parameter parameter) {
        const uint32_t usage =
            kUsageDefault | (parameter.type == GDEXTENSION_VARIANT_TYPE_NIL ? kUsageNilIsVariant : 0);
        return GDExtensionPropertyInfo{parameter.type, nameOf(parameter.name), nameOf(""), 0, noHint.native(), usage};
    };
    GDExtensionPropertyInfo result = infoOf({"", method.result});
    std::vector<GDExtensionPropertyInfo> parameters;
    for (const Parameter parameter : method.parameters)
        parameters.push_back(infoOf(parameter));
    std::vector metadata(parameters.size(), GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE);

    const GDExtensionClassMethodInfo info{.name = nameOf(method.name),
                                          .method_userdata = &method,
                                          .call_func = callWithVariants,
                                          .ptrcall_func = callWithPointers,
                                          .method_flags = GDEXTENSION_METHOD_FLAGS_DEFAULT,
                                          .has_return_value = method.returns,
                                          .return_value_info = &result,
                                          .argument_count = static_cast<uint32_t>(parameters.size()),
                                          .arguments_info = parameters.data(),
                                          .arguments_metadata = metadata.data()};
    const auto add = GODOT(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method);
    add(library_, name_.native(), &info);
}

} // namespace grassbake::godot
