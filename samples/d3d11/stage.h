// Stands in for an engine's renderer: a window with a multisampled picture, a camera, and plain ground.
#pragma once

#include "device.h"

#include <array>

/// grass.hlsl's View.
struct View {
    std::array<float, 16> toClip; ///< column by column, from metres from the eye, with reversed depth
    std::array<float, 3> eye;
    BOOL isMask;
};

class Stage {
public:
    static constexpr UINT kWidth = 640, kHeight = 360;

    /// `ground` is a binary STL file, or empty.
    Stage(const std::filesystem::path& ground, bool isShown);

    [[nodiscard]] const Device& device() const { return device_; }
    /// Clears the picture, draws the ground, and leaves all set for more to be drawn.
    void begin(const View& view, const std::array<float, 4>& sky) const;
    /// Returns false once the window is closed.
    [[nodiscard]] bool present() const;
    void savePpm(const std::filesystem::path& path) const;

private:
    void loadGround(const std::filesystem::path& path);
    [[nodiscard]] ComPtr<ID3D11Texture2D> resolve() const;

    HWND window_;
    Device device_;
    ComPtr<IDXGISwapChain> swapChain_;
    ComPtr<ID3D11Texture2D> samples_;
    ComPtr<ID3D11RenderTargetView> color_;
    ComPtr<ID3D11DepthStencilView> depth_;
    ComPtr<ID3D11DepthStencilState> nearerIsGreater_;
    ComPtr<ID3D11RasterizerState> twoSided_;
    ComPtr<ID3D11Buffer> view_, ground_;
    UINT groundVertices_ = 0;
    ComPtr<ID3D11InputLayout> groundLayout_;
    ComPtr<ID3D11VertexShader> groundVertex_;
    ComPtr<ID3D11PixelShader> groundPixel_;
};
