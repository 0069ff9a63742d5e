#include "gpu/cuda/probe.h"
#include "gpu/kernels/fatbin.h"

#include <QTest>

using namespace sidelobe;

class ProbeTest : public QObject {
    Q_OBJECT
    const gpu::Findings good{.driverVersion = 12020,
                             .runtimeVersion = 12090,
                             .architectures = {50, 60, 90},
                             .devices = {{0, "Quadro K620", 2 << 20, 50}, {1, "Tesla K40", 2 << 20, 35}}};

    static void expect(const gpu::Findings& findings, int device, const char* reason, const char* advice) {
        const GpuStatus status = gpu::judge(findings, device);
        QCOMPARE(nameOf(status.reason), reason);
        QVERIFY2((status.message + " " + status.fix).find(advice) != std::string::npos, advice);
        QCOMPARE(status.fix.empty(), status.usable());
    }

private slots:
    void anOlderDriverOfTheSameMajorVersionWillDo() { expect(good, 0, "", "Quadro K620"); }

    void eachReasonHasItsFix() {
        gpu::Findings findings = good;
        expect(findings, 1, "device_too_old", "3.5, and this program needs 5.0");
        expect(findings, 2, "no_device", "from 0 to 1");
        findings.architectures = {75};
        expect(findings, 0, "device_too_old", "release package");
        findings.devices.clear();
        expect(findings, 0, "no_device", "nvidia-smi");
        findings.driverVersion = 11080;
        expect(findings, 0, "driver_too_old", "driver 525");
        findings.runtimeVersion = 13000;
        expect(findings, 0, "driver_too_old", "driver 580");
        findings.driverVersion = 0;
        findings.driverIsInsufficient = true;
        expect(findings, 0, "no_driver", "driver 580");
        findings.libraryFailure = "libcufft.so.11 cannot be loaded";
        expect(findings, 0, "library_missing", "libcufft.so.11");
    }

    void theFatbinListsItsArchitectures() {
        const std::vector<int> found = gpu::fatbinArchitectures();
        QVERIFY(found.front() == 50 || found.front() == 75);
        QVERIFY(std::count(found.begin(), found.end(), 90) == 1);
        QVERIFY(found.back() >= 120 && found.back() < 1000);
    }
};

QTEST_GUILESS_MAIN(ProbeTest)
#include "probe_test.moc"
