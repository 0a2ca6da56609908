package io.steadyset.migration.copy;

import io.steadyset.api.CopyOrder;
import io.steadyset.api.CopyReport;
import io.steadyset.api.CopyStage;
import io.steadyset.model.Names;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** One Job's work, on the volumes that are mounted at {@code from/0}, {@code to/0} and so on. */
public final class Copier {
    private final Path mounts;
    private final CopyReport report = new CopyReport();
    private final AtomicLong advances = new AtomicLong();

    public Copier(Path mounts) {
        this.mounts = mounts;
    }

    /** The report changes while {@link #run} runs. */
    public CopyReport report() {
        return report;
    }

    /** Goes up with any progress. */
    public long advances() {
        return advances.get();
    }

    /** @param orders a {@link CopyOrder} for each volume */
    public CopyReport run(CopyStage stage, List<String> orders) {
        report.volumes = orders.stream().map(any -> new CopyReport.Volume()).toList();
        try {
            for (int index = 0; index < orders.size(); index++) {
                report.volume = index;
                run(stage, index, CopyOrder.parse(orders.get(index)));
            }
            report.done = true;
        } catch (CopyFailure failure) {
            report.fault = failure.fault;
            report.detail = Names.shortened(failure.detail, 200);
        } catch (IOException | UncheckedIOException e) {
            System.err.println(Names.printable(e.toString()));
            report.fault = e instanceof AccessDeniedException
                    ? CopyReport.Fault.NotPermitted
                    : CopyFailure.faultIn(e.toString()).orElse(CopyReport.Fault.InputOutput);
        }
        return report;
    }

    private void run(CopyStage stage, int index, CopyOrder order) throws IOException {
        TargetMark mark = new TargetMark(mounts.resolve("to/" + index), order.token());
        VolumeCopy copy = new VolumeCopy(
                mounts.resolve("from/" + index), mark, report.volumes.get(index), advances::incrementAndGet);
        switch (stage) {
            case measure -> copy.measure();
            case peek -> copy.peek();
            case bulk -> copy.bulk(order);
            case sync -> copy.sync(order);
            case provision -> {
                if (order.token().isEmpty()) mark.demandEmpty();
                else mark.demand(order.evidence());
            }
        }
    }
}
