#pragma once

#include "batch_builder.h"
#include "distance_field.h"
#include "root_finder.h"

namespace grassbake {

/// Works out a layer's fields at the candidates of one column, and turns them into factors. One for each thread.
class Fields {
public:
    Fields(const LayerPlan& plan, RootFinder& roots) : plan_(plan), roots_(roots), shapes_(plan), probes_(plan.grid) {}

    /// `shapeRuns` are the shapes' triangles over or under the column.
    void beginColumn(glm::i64vec2 column, std::span<const Run> shapeRuns);
    [[nodiscard]] DistanceField& shapes() { return shapes_; }

    /// Moves the candidates as their ground's displacement says, if it has any.
    void displace(Batch& batch) const;

    /// Applies a factor to `products`, which has one for each candidate. If `room` is not null, it lowers the metres
    /// that their tufts may spread. Returns false if it is sure to have changed nothing.
    bool apply(const Factor& factor, Batch& batch, float* products, float* room);

    /// The index of the last of `factors` that may raise the batch's products, or 0.
    [[nodiscard]] size_t paintStep(std::span<const Factor> factors, const Batch& batch) const;

    /// For each candidate, from 0 for the smallest blades to 1. Null if all are 1. It lasts until the next call.
    [[nodiscard]] const float* sizes(Batch& batch);

private:
    struct Target {
        Batch& batch;
        float* products;
        float* room;
    };

    bool apply(const Lookup& field, const Target& target);
    bool apply(const ShapesField& field, const Target& target);
    bool apply(const LayersField& field, const Target& target);
    bool apply(const RootsField& field, const Target& target);
    bool apply(const RowsField& field, const Target& target);
    bool apply(const PaintField& field, const Target& target);
    bool applyPaint(const Paint& paint, PaintKind kind, const Target& target);

    const LayerPlan& plan_;
    RootFinder& roots_;
    DistanceField shapes_;
    Probes probes_;
    Box<2, double> column_; ///< in metres
    std::vector<glm::dvec2> nearbyRoots_;
    Candidates united_;  ///< what a layer's Nears give so far: their outer edges, and their inner
    Candidates avoided_; ///< an attribute for each AvoidedLayer: its product
    Candidates sizes_;
};

} // namespace grassbake
