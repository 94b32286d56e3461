#include "grass_drawer.h"

#include <array>
#include <bit>
#include <span>

namespace {

using DrawConstants = std::array<uint32_t, 4>; // the id, in the smallest buffer that there is

constexpr UINT kTableRowBytes = 16 * GRASSBAKE_TABLE_WIDTH;
constexpr UINT kPageRowBytes = 4 * GRASSBAKE_PAGES_SIDE;

} // namespace

GrassDrawer::GrassDrawer(const Device& device)
    : device_(device), blade_(device.vertexShader(Device::compile("bladeVertex", "vs_5_0"))),
      plant_(device.vertexShader(Device::compile("plantVertex", "vs_5_0"))),
      solid_(device.pixelShader(Device::compile("solidPixel", "ps_5_0"))),
      cutOut_(device.pixelShader(Device::compile("cutOutPixel", "ps_5_0"))),
      drawId_(device.buffer(D3D11_BIND_CONSTANT_BUFFER, sizeof(DrawConstants))) {
    D3D11_BLEND_DESC blend{.AlphaToCoverageEnable = TRUE};
    blend.RenderTarget[0].RenderTargetWriteMask = D3D11_COLOR_WRITE_ENABLE_ALL;
    check(device.api->CreateBlendState(&blend, &alphaToCoverage_), "make a blend state");

    constexpr auto kClamp = D3D11_TEXTURE_ADDRESS_CLAMP;
    const D3D11_SAMPLER_DESC sampler{.Filter = D3D11_FILTER_MIN_MAG_MIP_LINEAR,
                                     .AddressU = kClamp,
                                     .AddressV = kClamp,
                                     .AddressW = kClamp,
                                     .ComparisonFunc = D3D11_COMPARISON_NEVER,
                                     .MaxLOD = D3D11_FLOAT32_MAX};
    check(device.api->CreateSamplerState(&sampler, &trilinear_), "make a sampler");
}

/// Makes `texture` anew unless it has this size. With 0 `layers` it is not an array.
void GrassDrawer::fit(Texture& texture, DXGI_FORMAT format, UINT width, UINT height, UINT mips, UINT layers) const {
    const UINT arraySize = std::max(layers, 1U);
    if (texture.shape.Width == width && texture.shape.Height == height && texture.shape.ArraySize == arraySize)
        return;
    texture.shape = {width, height, mips, arraySize, format, {1, 0}, D3D11_USAGE_DEFAULT, D3D11_BIND_SHADER_RESOURCE};
    texture.texels = device_.texture(texture.shape);
    // The default view of an array with one layer is not an array.
    const D3D11_SHADER_RESOURCE_VIEW_DESC asArray{
        .Format = format, .ViewDimension = D3D11_SRV_DIMENSION_TEXTURE2DARRAY, .Texture2DArray = {0, mips, 0, layers}};
    check(device_.api->CreateShaderResourceView(texture.texels.Get(), layers == 0 ? nullptr : &asArray, &texture.view),
          "make a texture's view");
}

void GrassDrawer::upload(const GrassbakeLists& lists) {
    ID3D11DeviceContext& context = *device_.context.Get();

    fit(table_, DXGI_FORMAT_R32G32B32A32_FLOAT, GRASSBAKE_TABLE_WIDTH, lists.tableHeight);
    const D3D11_BOX used{0, 0, 0, GRASSBAKE_TABLE_WIDTH, lists.tableRows, 1};
    context.UpdateSubresource(table_.texels.Get(), 0, &used, lists.table, kTableRowBytes, 0);

    fit(pages_, DXGI_FORMAT_R8G8B8A8_UNORM, GRASSBAKE_PAGES_SIDE, GRASSBAKE_PAGES_SIDE, 1, lists.pageLayers);
    for (const auto [layer, firstRow, rowCount] : std::span(lists.changedRows, lists.changedRowsCount)) {
        const D3D11_BOX rows{0, firstRow, 0, GRASSBAKE_PAGES_SIDE, firstRow + rowCount, 1};
        const uint8_t* texels = lists.pages + (size_t{layer} * GRASSBAKE_PAGES_SIDE + firstRow) * kPageRowBytes;
        context.UpdateSubresource(pages_.texels.Get(), layer, &rows, texels, kPageRowBytes, 0);
    }

    if (lists.plantsChanged != 0) {
        uploadAtlas(lists);
        indicesById_.clear();
    }
}

void GrassDrawer::uploadAtlas(const GrassbakeLists& lists) {
    const auto mips = static_cast<UINT>(std::bit_width(std::max(lists.atlasWidth, lists.atlasHeight)));
    fit(atlas_, DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, lists.atlasWidth, lists.atlasHeight, mips);
    const uint8_t* texels = lists.atlas;
    for (UINT mip = 0; mip < mips; ++mip) {
        const UINT rowBytes = 4 * std::max(lists.atlasWidth >> mip, 1U);
        device_.context->UpdateSubresource(atlas_.texels.Get(), mip, nullptr, texels, rowBytes, 0);
        texels += size_t{rowBytes} * std::max(lists.atlasHeight >> mip, 1U);
    }
}

void GrassDrawer::draw(const GrassbakeLists& lists) {
    ID3D11DeviceContext& context = *device_.context.Get();
    const std::array vertexTextures{table_.view.Get(), pages_.view.Get()};
    context.IASetInputLayout(nullptr);
    context.IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    context.VSSetShaderResources(0, 2, vertexTextures.data());
    context.VSSetConstantBuffers(1, 1, drawId_.GetAddressOf());
    context.PSSetShaderResources(2, 1, atlas_.view.GetAddressOf());
    context.PSSetSamplers(0, 1, trilinear_.GetAddressOf());

    for (const GrassbakeDraw& draw : std::span(lists.draws, lists.drawCount)) {
        ComPtr<ID3D11Buffer>& indices = indicesById_[draw.id];
        if (indices == nullptr)
            indices = device_.buffer(D3D11_BIND_INDEX_BUFFER, sizeof(uint16_t) * draw.indexCount, draw.indices);
        const bool cutsOut = (draw.flags & GRASSBAKE_DRAW_CUTS_OUT) != 0;
        context.UpdateSubresource(drawId_.Get(), 0, nullptr, DrawConstants{draw.id}.data(), 0, 0);
        context.IASetIndexBuffer(indices.Get(), DXGI_FORMAT_R16_UINT, 0);
        context.VSSetShader(((draw.flags & GRASSBAKE_DRAW_PLANT) != 0 ? plant_ : blade_).Get(), nullptr, 0);
        context.PSSetShader((cutsOut ? cutOut_ : solid_).Get(), nullptr, 0);
        context.OMSetBlendState(cutsOut ? alphaToCoverage_.Get() : nullptr, nullptr, D3D11_DEFAULT_SAMPLE_MASK);
        context.DrawIndexedInstanced(draw.indexCount, draw.instanceCount, 0, 0, 0);
    }
    context.OMSetBlendState(nullptr, nullptr, D3D11_DEFAULT_SAMPLE_MASK);
}
