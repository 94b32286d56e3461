#include "stage.h"

#include <fstream>
#include <vector>

namespace {

constexpr DXGI_FORMAT kColorFormat = DXGI_FORMAT_R8G8B8A8_UNORM_SRGB;
using Point = std::array<float, 3>;

HWND openWindow(bool isShown) {
    const WNDCLASSW kind{
        .lpfnWndProc = DefWindowProcW, .hCursor = LoadCursor(nullptr, IDC_ARROW), .lpszClassName = L"grassbake"};
    RegisterClassW(&kind);
    const DWORD style = WS_CAPTION | WS_SYSMENU | (isShown ? WS_VISIBLE : 0);
    RECT frame{0, 0, Stage::kWidth, Stage::kHeight};
    AdjustWindowRect(&frame, style, FALSE);
    return CreateWindowW(kind.lpszClassName, L"grassbake on Direct3D 11", style, CW_USEDEFAULT, CW_USEDEFAULT,
                         frame.right - frame.left, frame.bottom - frame.top, nullptr, nullptr, nullptr, nullptr);
}

} // namespace

Stage::Stage(const std::filesystem::path& ground, bool isShown) : window_(openWindow(isShown)) {
    const DXGI_SWAP_CHAIN_DESC chain{.BufferDesc = {.Width = kWidth, .Height = kHeight, .Format = kColorFormat},
                                     .SampleDesc = {1, 0},
                                     .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                     .BufferCount = 1,
                                     .OutputWindow = window_,
                                     .Windowed = TRUE};
    constexpr D3D_FEATURE_LEVEL kLevel = D3D_FEATURE_LEVEL_11_0;
    check(D3D11CreateDeviceAndSwapChain(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, &kLevel, 1, D3D11_SDK_VERSION,
                                        &chain, &swapChain_, &device_.api, nullptr, &device_.context),
          "start Direct3D 11");

    const auto multisampled = [&](DXGI_FORMAT format, UINT bind) {
        return device_.texture({kWidth, kHeight, 1, 1, format, {4, 0}, D3D11_USAGE_DEFAULT, bind});
    };
    samples_ = multisampled(kColorFormat, D3D11_BIND_RENDER_TARGET);
    check(device_.api->CreateRenderTargetView(samples_.Get(), nullptr, &color_), "make the picture");
    const auto depth = multisampled(DXGI_FORMAT_D32_FLOAT, D3D11_BIND_DEPTH_STENCIL);
    check(device_.api->CreateDepthStencilView(depth.Get(), nullptr, &depth_), "make the depth buffer");
    const D3D11_DEPTH_STENCIL_DESC test{TRUE, D3D11_DEPTH_WRITE_MASK_ALL, D3D11_COMPARISON_GREATER};
    check(device_.api->CreateDepthStencilState(&test, &nearerIsGreater_), "make the depth test");
    const D3D11_RASTERIZER_DESC rasterizer{
        .FillMode = D3D11_FILL_SOLID, .CullMode = D3D11_CULL_NONE, .DepthClipEnable = TRUE, .MultisampleEnable = TRUE};
    check(device_.api->CreateRasterizerState(&rasterizer, &twoSided_), "make a rasterizer state");
    view_ = device_.buffer(D3D11_BIND_CONSTANT_BUFFER, sizeof(View));
    if (!ground.empty())
        loadGround(ground);
}

void Stage::loadGround(const std::filesystem::path& path) {
    constexpr std::streamoff kHeaderBytes = 84, kTriangleBytes = 50;
    std::ifstream file(path, std::ios::binary);
    file.seekg(kHeaderBytes);
    std::vector<Point> corners;
    std::array<Point, 5> triangle{}; // a normal, three corners and two spare bytes
    while (file.read(reinterpret_cast<char*>(triangle.data()), kTriangleBytes))
        corners.insert(corners.end(), &triangle[1], &triangle[4]);
    if (corners.empty() || file.gcount() != 0)
        throw std::runtime_error(path.string() + ": cannot read it as a binary STL file");
    groundVertices_ = static_cast<UINT>(corners.size());
    ground_ = device_.buffer(D3D11_BIND_VERTEX_BUFFER, sizeof(Point) * corners.size(), corners.data());

    const ComPtr<ID3DBlob> code = Device::compile("groundVertex", "vs_5_0");
    const D3D11_INPUT_ELEMENT_DESC position{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT};
    check(device_.api->CreateInputLayout(&position, 1, code->GetBufferPointer(), code->GetBufferSize(), &groundLayout_),
          "describe the ground's vertices");
    groundVertex_ = device_.vertexShader(code);
    groundPixel_ = device_.pixelShader(Device::compile("groundPixel", "ps_5_0"));
}

void Stage::begin(const View& view, const std::array<float, 4>& sky) const {
    ID3D11DeviceContext& context = *device_.context.Get();
    const D3D11_VIEWPORT viewport{0, 0, kWidth, kHeight, 0, 1};
    context.ClearRenderTargetView(color_.Get(), sky.data());
    context.ClearDepthStencilView(depth_.Get(), D3D11_CLEAR_DEPTH, 0, 0);
    context.OMSetRenderTargets(1, color_.GetAddressOf(), depth_.Get());
    context.OMSetDepthStencilState(nearerIsGreater_.Get(), 0);
    context.RSSetState(twoSided_.Get());
    context.RSSetViewports(1, &viewport);
    context.UpdateSubresource(view_.Get(), 0, nullptr, &view, 0, 0);
    context.VSSetConstantBuffers(0, 1, view_.GetAddressOf());
    context.PSSetConstantBuffers(0, 1, view_.GetAddressOf());
    if (ground_ == nullptr)
        return;
    constexpr UINT kStride = sizeof(Point), kOffset = 0;
    context.IASetInputLayout(groundLayout_.Get());
    context.IASetVertexBuffers(0, 1, ground_.GetAddressOf(), &kStride, &kOffset);
    context.IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    context.VSSetShader(groundVertex_.Get(), nullptr, 0);
    context.PSSetShader(groundPixel_.Get(), nullptr, 0);
    context.Draw(groundVertices_, 0);
}

ComPtr<ID3D11Texture2D> Stage::resolve() const {
    ComPtr<ID3D11Texture2D> picture;
    check(swapChain_->GetBuffer(0, IID_PPV_ARGS(&picture)), "get the back buffer");
    device_.context->ResolveSubresource(picture.Get(), 0, samples_.Get(), 0, kColorFormat);
    return picture;
}

bool Stage::present() const {
    std::ignore = resolve();
    check(swapChain_->Present(1, 0), "present");
    for (MSG message; PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE) != FALSE;)
        DispatchMessageW(&message);
    return IsWindow(window_) != FALSE;
}

void Stage::savePpm(const std::filesystem::path& path) const {
    const auto copy =
        device_.texture({kWidth, kHeight, 1, 1, kColorFormat, {1, 0}, D3D11_USAGE_STAGING, 0, D3D11_CPU_ACCESS_READ});
    device_.context->CopyResource(copy.Get(), resolve().Get());
    D3D11_MAPPED_SUBRESOURCE mapped;
    check(device_.context->Map(copy.Get(), 0, D3D11_MAP_READ, 0, &mapped), "read the picture");
    std::ofstream file(path, std::ios::binary);
    file << "P6\n" << kWidth << ' ' << kHeight << "\n255\n";
    for (UINT y = 0; y < kHeight; ++y)
        for (UINT x = 0; x < kWidth; ++x)
            file.write(static_cast<const char*>(mapped.pData) + y * mapped.RowPitch + 4 * x, 3);
    device_.context->Unmap(copy.Get(), 0);
    if (!file.flush())
        throw std::runtime_error(path.string() + ": cannot write it");
}
