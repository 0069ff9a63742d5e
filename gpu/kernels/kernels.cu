// Every kernel, in one fatbin. The host finds them by these names.

#include "gpu/kernels/batch.cuh"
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

// 512 threads of 128 registers fill a multiprocessor on every supported card.
#define FUSED_KERNEL(name, size, Work, ...)                                                                  \
    extern "C" __global__ void __launch_bounds__(                                                            \
        size / fusedPoints, 512 / (size < 512 ? 32 : size / fusedPoints)) name##_##size(const Work work) {   \
        __VA_ARGS__(work);                                                                                   \
    }

#define FUSED_KERNELS(size)                                                                                  \
    FUSED_KERNEL(fusedPlain, size, SegmentWork, fusedSegment<size, true>)                                    \
    FUSED_KERNEL(fusedAny, size, SegmentWork, fusedSegment<size, false>)                                     \
    FUSED_KERNEL(fusedSpectra, size, SpectraWork, fusedSpectra<size, false>)                                 \
    FUSED_KERNEL(fusedRealSpectra, size, SpectraWork, fusedSpectra<size, true>)

KERNEL(splitRows, SplitWork, 256, splitRow)

KERNEL(findScales, SegmentWork, 1024, findSegmentScale)
KERNEL(findMeans, SegmentWork, 1024, findFrameMean)

SIDELOBE_FUSED_SIZES(FUSED_KERNELS)

KERNEL_BY_PRECISION(windowBatch, SegmentWork, 256)
KERNEL_BY_PRECISION(accumulateBatch, SegmentWork, 256)
KERNEL_BY_PRECISION(scaleArray, ArrayWork, 256)

KERNEL(fillCells, ArrayWork, 256, fillArray)
KERNEL(locateColumns, PoolWork, 32, locateColumn)
KERNEL_BY_PRECISION(poolCells, PoolWork, poolThreads)
KERNEL_BY_PRECISION(countLevels, PoolWork, 256)
KERNEL(finishCells, PoolWork, 256, finishOneCell)

KERNEL(describeSegments, SpectraWork, 256, describeSegment)
KERNEL(findSourceScales, SpectraWork, 1024, findSourceScale)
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
