// The part to take into an engine: it keeps the textures of a GrassbakeLists on the GPU, and issues its draws.
#pragma once

#include "device.h"

#include <grassbake/portable_api.h>

#include <unordered_map>

class GrassDrawer {
public:
    explicit GrassDrawer(const Device& device);

    /// Call it after every grassbakePortableUpdate(), even in a frame that is not drawn.
    void upload(const GrassbakeLists& lists);
    /// The caller has set the targets, the viewport, the depth test, no culling of faces, and grass.hlsl's View.
    void draw(const GrassbakeLists& lists);

private:
    struct Texture {
        D3D11_TEXTURE2D_DESC shape{};
        ComPtr<ID3D11Texture2D> texels;
        ComPtr<ID3D11ShaderResourceView> view;
    };

    void fit(Texture& texture, DXGI_FORMAT format, UINT width, UINT height, UINT mips = 1, UINT layers = 0) const;
    void uploadAtlas(const GrassbakeLists& lists);

    const Device& device_;
    ComPtr<ID3D11VertexShader> blade_, plant_;
    ComPtr<ID3D11PixelShader> solid_, cutOut_;
    ComPtr<ID3D11BlendState> alphaToCoverage_;
    ComPtr<ID3D11SamplerState> trilinear_;
    ComPtr<ID3D11Buffer> drawId_;
    Texture table_, pages_, atlas_;
    std::unordered_map<uint32_t, ComPtr<ID3D11Buffer>> indicesById_;
};
