#include "variant.h"

#include <algorithm>
#include <stdexcept>

namespace grassbake::godot {
namespace {

void destroy(GDExtensionVariantType type, void* value) {
    if (const GDExtensionPtrDestructor destructor = GODOT(VariantGetPtrDestructor, variant_get_ptr_destructor)(type))
        destructor(value);
}

std::vector<GDExtensionConstVariantPtr> pointersTo(std::initializer_list<Variant> arguments) {
    std::vector<GDExtensionConstVariantPtr> pointers;
    for (const Variant& argument : arguments)
        pointers.push_back(argument.native());
    return pointers;
}

void check(const GDExtensionCallError& error, const char* method) {
    if (error.error != GDEXTENSION_CALL_OK)
        throw std::invalid_argument(std::string("a value has no ") + method + "() for those arguments");
}

template <class Value>
Value plainValue(const Variant& variant, GDExtensionVariantType type) {
    Value value{};
    variant.toNative(type, &value);
    return value;
}

/// The PackedByteArray in a Variant, and not a copy of it.
void* packedBytesIn(const Variant& variant) {
    return GODOT(GetVariantGetInternalPtrFunc,
                 variant_get_ptr_internal_getter)(GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY)(variant.native());
}

} // namespace

Name::Name(const char* text) {
    GODOT(StringNameNewWithUtf8Chars, string_name_new_with_utf8_chars)(native(), text);
}

Name::~Name() {
    destroy(GDEXTENSION_VARIANT_TYPE_STRING_NAME, native());
}

Text::Text(std::string_view utf8) {
    GODOT(StringNewWithUtf8Chars, string_new_with_utf8_chars)(native(), std::string(utf8).c_str());
}

Text::~Text() {
    destroy(GDEXTENSION_VARIANT_TYPE_STRING, native());
}

Variant::Variant(bool value) : Variant(ofNative(GDEXTENSION_VARIANT_TYPE_BOOL, &value)) {}
Variant::Variant(int64_t value) : Variant(ofNative(GDEXTENSION_VARIANT_TYPE_INT, &value)) {}
Variant::Variant(double value) : Variant(ofNative(GDEXTENSION_VARIANT_TYPE_FLOAT, &value)) {}
Variant::Variant(std::string_view text) : Variant(ofNative(GDEXTENSION_VARIANT_TYPE_STRING, Text(text).native())) {}
Variant::Variant(glm::dvec3 vector)
    : Variant(construct(GDEXTENSION_VARIANT_TYPE_VECTOR3, {vector.x, vector.y, vector.z})) {}

Variant::Variant(const Variant& other) {
    GODOT(VariantNewCopy, variant_new_copy)(native(), other.native());
}

Variant::~Variant() {
    GODOT(VariantDestroy, variant_destroy)(native());
}

Variant Variant::copyOf(GDExtensionConstVariantPtr other) {
    Variant copy;
    GODOT(VariantNewCopy, variant_new_copy)(copy.native(), other);
    return copy;
}

Variant Variant::ofNative(GDExtensionVariantType type, const void* value) {
    if (type == GDEXTENSION_VARIANT_TYPE_NIL)
        return copyOf(value);
    Variant variant;
    GODOT(GetVariantFromTypeConstructor, get_variant_from_type_constructor)
    (type)(variant.native(), const_cast<void*>(value));
    return variant;
}

Variant Variant::construct(GDExtensionVariantType type, std::initializer_list<Variant> arguments) {
    Variant result;
    GDExtensionCallError error{};
    GODOT(VariantConstruct, variant_construct)
    (type, result.native(), pointersTo(arguments).data(), static_cast<int32_t>(arguments.size()), &error);
    check(error, "constructor");
    return result;
}

Variant Variant::callEngine(const char* className, const char* method, GDExtensionInt hash, GDExtensionObjectPtr object,
                            std::initializer_list<Variant> arguments) {
    const GDExtensionMethodBindPtr bind =
        GODOT(ClassdbGetMethodBind, classdb_get_method_bind)(Name(className).native(), Name(method).native(), hash);
    Variant result;
    GDExtensionCallError error{.error = GDEXTENSION_CALL_ERROR_INVALID_METHOD};
    const auto call = GODOT(ObjectMethodBindCall, object_method_bind_call);
    if (bind != nullptr)
        call(bind, object, pointersTo(arguments).data(), std::ssize(arguments), result.native(), &error);
    check(error, method);
    return result;
}

GDExtensionVariantType Variant::type() const {
    return GODOT(VariantGetType, variant_get_type)(native());
}

void Variant::toNative(GDExtensionVariantType type, void* value) const {
    if (type == GDEXTENSION_VARIANT_TYPE_NIL) {
        GODOT(VariantDestroy, variant_destroy)(value);
        GODOT(VariantNewCopy, variant_new_copy)(value, native());
    } else {
        destroy(type, value);
        GODOT(GetVariantToTypeConstructor, get_variant_to_type_constructor)(type)(value, native());
    }
}

template <>
bool Variant::as() const {
    return plainValue<bool>(*this, GDEXTENSION_VARIANT_TYPE_BOOL);
}

template <>
int64_t Variant::as() const {
    return plainValue<int64_t>(*this, GDEXTENSION_VARIANT_TYPE_INT);
}

template <>
double Variant::as() const {
    return plainValue<double>(*this, GDEXTENSION_VARIANT_TYPE_FLOAT);
}

template <>
float Variant::as() const {
    return static_cast<float>(as<double>());
}

template <>
GDExtensionObjectPtr Variant::as() const {
    return plainValue<GDExtensionObjectPtr>(*this, GDEXTENSION_VARIANT_TYPE_OBJECT);
}

template <>
std::string Variant::as() const {
    const Text text;
    toNative(GDEXTENSION_VARIANT_TYPE_STRING, text.native());
    const auto toUtf8 = GODOT(StringToUtf8Chars, string_to_utf8_chars);
    std::string utf8(static_cast<size_t>(toUtf8(text.native(), nullptr, 0)), '\0');
    toUtf8(text.native(), utf8.data(), std::ssize(utf8));
    return utf8;
}

template <>
glm::dvec3 Variant::as() const {
    return {(*this)[0].as<double>(), (*this)[1].as<double>(), (*this)[2].as<double>()};
}

template <>
std::vector<Variant> Variant::as() const {
    std::vector<Variant> elements;
    for (int64_t index = 0, count = call("size").as<int64_t>(); index < count; ++index)
        elements.push_back((*this)[index]);
    return elements;
}

Variant Variant::operator[](const Variant& key) const {
    Variant value;
    GDExtensionBool isValid = 0;
    GODOT(VariantGet, variant_get)(native(), key.native(), value.native(), &isValid);
    if (isValid == 0)
        throw std::invalid_argument("a value lacks " + key.as<std::string>());
    return value;
}

Variant Variant::call(const char* method, std::initializer_list<Variant> arguments) const {
    Variant result;
    GDExtensionCallError error{};
    GODOT(VariantCall, variant_call)
    (native(), Name(method).native(), pointersTo(arguments).data(), std::ssize(arguments), result.native(), &error);
    check(error, method);
    return result;
}

Dictionary::Dictionary(std::initializer_list<std::pair<const char*, Variant>> entries)
    : Variant(construct(GDEXTENSION_VARIANT_TYPE_DICTIONARY)) {
    GDExtensionBool isValid = 0;
    for (const auto& [key, value] : entries)
        GODOT(VariantSet, variant_set)(native(), Variant(key).native(), value.native(), &isValid);
}

Bytes::Bytes(std::span<const std::byte> bytes) : Variant(construct(GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY)) {
    if (bytes.empty())
        return;
    if (call("resize", {bytes.size()}).as<int64_t>() != 0)
        throw std::bad_alloc();
    void* first = GODOT(PackedByteArrayOperatorIndex, packed_byte_array_operator_index)(packedBytesIn(*this), 0);
    std::ranges::copy(bytes, static_cast<std::byte*>(first));
}

std::span<const std::byte> Bytes::view() const {
    const auto size = static_cast<size_t>(call("size").as<int64_t>());
    if (size == 0)
        return {};
    const auto elementOf = GODOT(PackedByteArrayOperatorIndexConst, packed_byte_array_operator_index_const);
    return std::as_bytes(std::span(elementOf(packedBytesIn(*this), 0), size));
}

} // namespace grassbake::godot
