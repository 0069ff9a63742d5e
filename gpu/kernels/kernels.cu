// Every kernel, in one fatbin. The host finds them by these names.

#include "gpu/kernels/batch.cuh"
#include "gpu/kernels/columns.cuh"
#include "gpu/kernels/envelope.cuh"
#include "gpu/kernels/fused_filter.cuh"
#include "gpu/kernels/pool.cuh"
#include "gpu/kernels/process.cuh"
#include "gpu/kernels/products.cuh"
#include "gpu/kernels/spectra.cuh"
#include "gpu/kernels/split.cuh"

using namespace sidelobe::gpu;

#define KERNEL(name, Work, threads, ...)                                                                     \
    extern "C" __global__ void __launch_bounds__(threads) name(const Work work) {                            \
        __VA_ARGS__(work);                                                                                   \
    }

#define KERNEL_BY_PRECISION(name, Work, threads)                                                             \
    KERNEL(name##_single, Work, threads, name<float>)                                                        \
    KERNEL(name##_double, Work, threads, name<double>)

// 512 threads of 128 registers fill a multiprocessor on every supported card. Doubles take twice as many.
#define FULL_KERNEL(name, Work, threads, Real, ...)                                                          \
    extern "C" __global__ void __launch_bounds__(threads, 2048 / sizeof(Real) / (threads))                   \
        name(const Work work) {                                                                              \
        __VA_ARGS__(work);                                                                                   \
    }

#define FUSED_KERNEL(name, size, Work, Real, ...)                                                            \
    FULL_KERNEL(name##_##size, Work, FusedShape{size}.threads() * FusedShape{size}.groups(), Real,           \
                __VA_ARGS__)

#define ONE_POOL_KERNEL(size)                                                                                \
    FUSED_KERNEL(fusedPool_single, size, SegmentWork, float, fusedPowers<size, float, true>)

#define FUSED_KERNELS(size)                                                                                  \
    ONE_POOL_KERNEL(size)                                                                                    \
    FUSED_KERNEL(fusedPool_double, size, SegmentWork, double, fusedPowers<size, double, true>)               \
    FUSED_KERNEL(fusedPools_single, size, SegmentWork, float, fusedPowers<size, float, false>)               \
    FUSED_KERNEL(fusedSpectra_single, size, SpectraWork, float, fusedSpectra<size, float>)                   \
    FUSED_KERNEL(fusedSpectra_double, size, SpectraWork, double, fusedSpectra<size, double>)

KERNEL(fetchWords, FetchWork, 256, fetchWord)
KERNEL(splitRows, SplitWork, 256, splitRow)

KERNEL(findPeaks, SegmentWork, 1024, findSegmentPeaks)
KERNEL(findScales, SegmentWork, 256, findSegmentScale)
KERNEL(findMeans, SegmentWork, 1024, findFrameMean)

SIDELOBE_FUSED_SIZES(FUSED_KERNELS)
SIDELOBE_WIDE_SIZES(ONE_POOL_KERNEL)
FULL_KERNEL(columns_16, SegmentWork, columnThreads, float, transformColumns<16>)
FULL_KERNEL(columns_256, SegmentWork, columnThreads, float, transformColumns<256>)

KERNEL_BY_PRECISION(windowBatch, SegmentWork, 256)
KERNEL_BY_PRECISION(accumulateBatch, SegmentWork, 256)
KERNEL_BY_PRECISION(scaleArray, ArrayWork, 256)

KERNEL(fillCells, ArrayWork, 256, fillArray)
KERNEL(locateColumns, PoolWork, 1024, locateColumn)
KERNEL_BY_PRECISION(poolCells, PoolWork, poolThreads)
KERNEL_BY_PRECISION(countLevels, PoolWork, 256)
KERNEL(finishCells, PoolWork, 256, finishOneCell)

KERNEL(describeSegments, SpectraWork, 256, describeSegment)
KERNEL(findSourcePeaks, SpectraWork, 1024, findSourcePeak)
KERNEL(findSourceScales, SpectraWork, 256, findSourceScale)
KERNEL(findSourceMeans, SpectraWork, 1024, findSourceMean)
KERNEL_BY_PRECISION(keepSpectra, SpectraWork, 256)
KERNEL_BY_PRECISION(multiplyPairs, ProductsWork, pairThreads)
KERNEL_BY_PRECISION(multiplyMatrix, ProductsWork, squareThreads)
KERNEL(countFrames, ProductsWork, 256, countPairFrames)
KERNEL(finishProducts, ProductsWork, 256, finishProduct)

KERNEL(widenEnvelope, EnvelopeWork, 256, widenRanges)
KERNEL(finishEnvelope, ArrayWork, 256, rangesFromKeys)

KERNEL(runMap, MapWork, 128, interpretMap)
KERNEL(summarise, SummaryWork, 256, summariseSamples)

KERNEL(surveyBlocks, ConvolveWork, filterThreads, surveyPiece)
KERNEL_BY_PRECISION(gatherBlocks, ConvolveWork, filterThreads)
KERNEL_BY_PRECISION(applyResponse, ConvolveWork, filterThreads)
KERNEL_BY_PRECISION(scatterBlocks, ConvolveWork, filterThreads)
KERNEL(findResponse, ConvolveWork, filterThreads, fusedResponse)
KERNEL(resample, ResampleWork, 256, resampleNumber)
KERNEL(process, ProcessWork, processThreads, processRun)

extern "C" __global__ void __launch_bounds__(filterThreads, 3) filterBlocks(const ConvolveWork work) {
    fusedFilter(work);
}
