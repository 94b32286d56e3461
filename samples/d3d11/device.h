// What an engine already has: a device, and ways to make buffers and shaders.
#pragma once

#include <d3d11.h>
#include <d3dcompiler.h>
#include <wrl/client.h>

#include <filesystem>
#include <sstream>
#include <stdexcept>

using Microsoft::WRL::ComPtr;

inline void check(HRESULT result, const char* action) {
    if (SUCCEEDED(result))
        return;
    std::ostringstream message;
    message << "cannot " << action << ": HRESULT 0x" << std::hex << result;
    throw std::runtime_error(message.str());
}

struct Device {
    /// With no `bytes`, the buffer is filled later.
    [[nodiscard]] ComPtr<ID3D11Buffer> buffer(UINT bind, size_t size, const void* bytes = nullptr) const {
        const D3D11_BUFFER_DESC description{.ByteWidth = static_cast<UINT>(size), .BindFlags = bind};
        const D3D11_SUBRESOURCE_DATA data{bytes};
        ComPtr<ID3D11Buffer> made;
        check(api->CreateBuffer(&description, bytes == nullptr ? nullptr : &data, &made), "make a buffer");
        return made;
    }

    [[nodiscard]] ComPtr<ID3D11Texture2D> texture(const D3D11_TEXTURE2D_DESC& description) const {
        ComPtr<ID3D11Texture2D> made;
        check(api->CreateTexture2D(&description, nullptr, &made), "make a texture");
        return made;
    }

    /// Compiles a function of grass.hlsl, which lies beside the program with the generated includes.
    [[nodiscard]] static ComPtr<ID3DBlob> compile(const char* entry, const char* profile) {
        std::wstring program(32'768, 0);
        program.resize(GetModuleFileNameW(nullptr, program.data(), static_cast<DWORD>(program.size())));
        const auto source = std::filesystem::path(program).replace_filename("grass.hlsl");
        ComPtr<ID3DBlob> code;
        ComPtr<ID3DBlob> errors;
        const HRESULT result = D3DCompileFromFile(source.c_str(), nullptr, D3D_COMPILE_STANDARD_FILE_INCLUDE, entry,
                                                  profile, 0, 0, &code, &errors);
        if (FAILED(result) && errors != nullptr)
            throw std::runtime_error(static_cast<const char*>(errors->GetBufferPointer()));
        check(result, "read grass.hlsl beside the program");
        return code;
    }

    [[nodiscard]] ComPtr<ID3D11VertexShader> vertexShader(const ComPtr<ID3DBlob>& code) const {
        ComPtr<ID3D11VertexShader> made;
        check(api->CreateVertexShader(code->GetBufferPointer(), code->GetBufferSize(), nullptr, &made),
              "make a vertex shader");
        return made;
    }

    [[nodiscard]] ComPtr<ID3D11PixelShader> pixelShader(const ComPtr<ID3DBlob>& code) const {
        ComPtr<ID3D11PixelShader> made;
        check(api->CreatePixelShader(code->GetBufferPointer(), code->GetBufferSize(), nullptr, &made),
              "make a pixel shader");
        return made;
    }

    ComPtr<ID3D11Device> api;
    ComPtr<ID3D11DeviceContext> context;
};
