package io.steadyset.copy;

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

    /** It changes while {@link #run} runs. */
    public CopyReport report() {
        return report;
    }

    /** Goes up with any progress. */
    public long advances() {
        return advances.get();
    }

    /** @param needs for each volume, the bytes and inodes that it must have room for, with a colon between */
    public CopyReport run(CopyStage stage, List<String> needs) {
        report.volumes = needs.stream().map(any -> new CopyReport.Volume()).toList();
        try {
            for (int index = 0; index < needs.size(); index++) {
                report.volume = index;
                VolumeCopy copy = new VolumeCopy(
                        mounts.resolve("from/" + index),
                        mounts.resolve("to/" + index),
                        report.volumes.get(index),
                        advances::incrementAndGet);
                String[] need = needs.get(index).split(":", 2);
                switch (stage) {
                    case measure -> copy.measure();
                    case bulk -> copy.bulk(new Utilities.Space(Long.parseLong(need[0]), Long.parseLong(need[1])));
                    case sync -> copy.sync();
                    case provision -> {}
                }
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
}
