#pragma once

// Godot's values, over its C interface. Everything goes through Variant, so no layout of an engine type is assumed, and
// one library serves single- and double-precision builds of Godot.

#include <gdextension_interface.h>
#include <glm/glm.hpp>

#include <array>
#include <span>
#include <string>
#include <vector>

namespace grassbake::godot {

/// Set once, when Godot loads the library.
inline GDExtensionInterfaceGetProcAddress getProcAddress = nullptr;

/// One function of the interface, looked up on first use: GODOT(VariantCall, variant_call)(...).
#define GODOT(Type, name)                                                                                              \
    [] {                                                                                                               \
        static const auto function = reinterpret_cast<GDExtensionInterface##Type>(getProcAddress(#name));              \
        return function;                                                                                               \
    }()

/// A StringName.
class Name {
public:
    explicit Name(const char* text);
    ~Name();
    Name(const Name&) = delete;
    Name& operator=(const Name&) = delete;

    [[nodiscard]] void* native() const { return &storage_; }

private:
    mutable void* storage_ = nullptr;
};

/// A String.
class Text {
public:
    explicit Text(std::string_view utf8 = "");
    ~Text();
    Text(const Text&) = delete;
    Text& operator=(const Text&) = delete;

    [[nodiscard]] void* native() const { return &storage_; }

private:
    mutable void* storage_ = nullptr;
};

/// Converts to and from C++ values. A missing key or method throws std::invalid_argument.
class Variant {
public:
    Variant() = default;
    Variant(bool value);
    Variant(int64_t value);
    Variant(double value);
    Variant(std::integral auto value) : Variant(static_cast<int64_t>(value)) {}
    Variant(std::string_view text);
    Variant(const char* text) : Variant(std::string_view(text)) {}
    Variant(const std::string& text) : Variant(std::string_view(text)) {}
    Variant(glm::dvec3 vector);
    Variant(const Variant& other);
    Variant& operator=(const Variant&) = delete;
    ~Variant();

    [[nodiscard]] static Variant copyOf(GDExtensionConstVariantPtr other);
    /// `value` points to the engine's own type, as in a ptrcall.
    [[nodiscard]] static Variant ofNative(GDExtensionVariantType type, const void* value);
    /// As GDScript's Type(arguments...).
    [[nodiscard]] static Variant construct(GDExtensionVariantType type, std::initializer_list<Variant> arguments = {});
    /// Calls a method of an engine class by its hash in extension_api.json. `object` is null if the method is static.
    [[nodiscard]] static Variant callEngine(const char* className, const char* method, GDExtensionInt hash,
                                            GDExtensionObjectPtr object, std::initializer_list<Variant> arguments);

    [[nodiscard]] GDExtensionVariantType type() const;
    [[nodiscard]] void* native() const { return storage_.data(); }
    /// Assigns to a live value of the engine's own type.
    void toNative(GDExtensionVariantType type, void* value) const;
    template <class Value>
    [[nodiscard]] Value as() const;

    /// A member, an element, or the value of a Dictionary's key.
    [[nodiscard]] Variant operator[](const Variant& key) const;
    Variant call(const char* method, std::initializer_list<Variant> arguments = {}) const;

private:
    mutable std::array<uint64_t, 5> storage_{}; ///< the size of a double-precision build's; zeros are nil
};

struct Array : Variant {
    Array() : Variant(construct(GDEXTENSION_VARIANT_TYPE_ARRAY)) {}
    void append(const Variant& element) const { call("append", {element}); }
};

struct Dictionary : Variant {
    explicit Dictionary(const Variant& dictionary) : Variant(dictionary) {}
    Dictionary(std::initializer_list<std::pair<const char*, Variant>> entries);
};

/// A PackedByteArray.
struct Bytes : Variant {
    explicit Bytes(const Variant& bytes) : Variant(bytes) {}
    explicit Bytes(std::span<const std::byte> bytes);
    /// It holds for as long as this does.
    [[nodiscard]] std::span<const std::byte> view() const;
};

// clang-format off
template <> bool Variant::as() const;
template <> int64_t Variant::as() const;
template <> double Variant::as() const;
template <> float Variant::as() const;
template <> std::string Variant::as() const;
template <> glm::dvec3 Variant::as() const;
template <> std::vector<Variant> Variant::as() const; ///< of any kind of array
template <> GDExtensionObjectPtr Variant::as() const;
// clang-format on

template <class Value>
Value Variant::as() const {
    return Value(*this);
}

} // namespace grassbake::godot
