#pragma once

// Shows a C++ class to scripts, as a RefCounted with typed methods.

#include "variant.h"

#include <deque>
#include <functional>

namespace grassbake::godot {

// clang-format off
template <class Value> constexpr GDExtensionVariantType kTypeOf = GDEXTENSION_VARIANT_TYPE_NIL; ///< any, or none
template <> inline constexpr auto kTypeOf<bool> = GDEXTENSION_VARIANT_TYPE_BOOL;
template <> inline constexpr auto kTypeOf<int64_t> = GDEXTENSION_VARIANT_TYPE_INT;
template <> inline constexpr auto kTypeOf<double> = GDEXTENSION_VARIANT_TYPE_FLOAT;
template <> inline constexpr auto kTypeOf<std::string> = GDEXTENSION_VARIANT_TYPE_STRING;
template <> inline constexpr auto kTypeOf<glm::dvec3> = GDEXTENSION_VARIANT_TYPE_VECTOR3;
template <> inline constexpr auto kTypeOf<Dictionary> = GDEXTENSION_VARIANT_TYPE_DICTIONARY;
template <> inline constexpr auto kTypeOf<Array> = GDEXTENSION_VARIANT_TYPE_ARRAY;
template <> inline constexpr auto kTypeOf<std::vector<Variant>> = GDEXTENSION_VARIANT_TYPE_ARRAY;
template <> inline constexpr auto kTypeOf<Bytes> = GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY;
// clang-format on

/// The exception that is being handled, as its id, its cause and its remedy.
[[nodiscard]] std::string caughtMessage();

/// Registered for as long as it lives. What a method throws is printed as an error, and its result is then empty.
class NativeClass {
public:
    struct Parameter {
        const char* name;
        GDExtensionVariantType type;
    };
    struct Method {
        const char* name;
        std::vector<Parameter> parameters;
        bool returns;
        GDExtensionVariantType result;
        std::function<Variant(void* instance, std::span<const Variant> arguments)> body;
    };

    template <class Class>
    NativeClass(GDExtensionClassLibraryPtr library, const char* name, std::type_identity<Class> /*type*/)
        : library_(library), name_(name), create_([] { return static_cast<void*>(new Class); }),
          destroy_([](void* instance) { delete static_cast<Class*>(instance); }) {
        registerClass();
    }
    ~NativeClass();
    NativeClass(const NativeClass&) = delete;
    NativeClass& operator=(const NativeClass&) = delete;

    template <class Class, class Result, class... Arguments>
    void add(const char* name, Result (Class::*method)(Arguments...),
             std::array<const char*, sizeof...(Arguments)> names = {}) {
        [&]<size_t... Index>(std::index_sequence<Index...>) {
            const auto body = [method](void* instance, [[maybe_unused]] std::span<const Variant> given) -> Variant {
                const auto call = [&] {
                    return (static_cast<Class*>(instance)->*method)(given[Index].as<std::decay_t<Arguments>>()...);
                };
                if constexpr (std::is_void_v<Result>)
                    return call(), Variant();
                else
                    return call();
            };
            addMethod({name,
                       {Parameter{names[Index], kTypeOf<std::decay_t<Arguments>>}...},
                       !std::is_void_v<Result>,
                       kTypeOf<Result>,
                       body});
        }
        (std::index_sequence_for<Arguments...>());
    }

private:
    void registerClass();
    void addMethod(Method method);

    GDExtensionClassLibraryPtr library_;
    Name name_;
    void* (*create_)();
    void (*destroy_)(void*);
    std::deque<Method> methods_; ///< Godot holds their addresses
};

} // namespace grassbake::godot
