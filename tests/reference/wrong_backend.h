#pragma once

#include "core/compute/backend.h"

#include <array>

namespace sidelobe::reference {

inline constexpr std::array<const char*, 4> mistakes{"one-bin-off", "wrong-scale", "dropped-batch", "nan"};

/// Makes one of those mistakes in every job, to prove that the checks can fail.
class WrongBackend final : public Backend {
public:
    WrongBackend(Backend& right, std::string mistake) : right_(right), mistake_(std::move(mistake)) {}

    JobReport frames(const FramesJob& job, std::span<double> out, const Control& control) override;
    JobReport products(const ProductsJob& job, std::span<double> out, const Control& control) override;
    JobReport transform(const TransformJob& job, const std::byte* in, std::byte* out,
                        const Control& control) override;
    JobReport samples(const SamplesJob& job, std::span<double> out, const Control& control) override;

private:
    Backend& right_;
    std::string mistake_;
};

} // namespace sidelobe::reference
