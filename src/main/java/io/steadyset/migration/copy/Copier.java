package io.steadyset.migration.copy;

import io.steadyset.api.CopyReport;
import io.steadyset.api.CopyStage;
import io.steadyset.api.CopyTask;
import io.steadyset.api.Peer;
import io.steadyset.model.Names;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** One Job's work, on the volumes that are mounted at {@code from/0}, {@code to/0} and so on. */
public final class Copier {
    /** Where the kubelet puts the {@link Peer}. */
    public static final String PEER = "peer";

    private final Path mounts;
    private final List<String> program;
    private final String address;
    private final CopyReport report = new CopyReport();
    private final LongAdder advances = new LongAdder();
    private volatile Runnable countdown = () -> {};

    /**
     * @param program the command that starts this program
     * @param address where a receiver listens
     */
    public Copier(Path mounts, List<String> program, String address) {
        this.mounts = mounts;
        this.program = program;
        this.address = address;
    }

    /** The report changes while {@link #run} runs. */
    public CopyReport report() {
        countdown.run();
        return report;
    }

    /** Goes up with any progress. */
    public long advances() {
        return advances.sum();
    }

    public CopyReport run(CopyTask task) {
        report.volumes =
                task.orders().stream().map(any -> new CopyReport.Volume()).toList();
        try (Workers workers = new Workers()) {
            List<Receiver> receivers = IntStream.range(0, task.orders().size())
                    .mapToObj(index -> new Receiver(
                            mounts.resolve("to/" + index), task.orders().get(index), workers, advances::increment))
                    .toList();
            try {
                if (task.side() == CopyTask.Side.both)
                    copy(task, index -> new Destination.Local(receivers.get(index)), workers);
                else withPeer(task, receivers, workers);
            } finally {
                receivers.forEach(Receiver::close);
            }
            report.done = true;
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            CopyFailure failure = CopyFailure.of(e);
            report.fault = failure.fault;
            report.detail = Names.shortened(failure.detail, 200);
        }
        return report;
    }

    private void withPeer(CopyTask task, List<Receiver> receivers, Workers workers) throws IOException {
        try (Link link = new Link()) {
            report.certificate = link.certificate();
            Peer peer = Link.awaitPeer(mounts.resolve(PEER).resolve(PEER));

            if (task.side() == CopyTask.Side.receiver) {
                new Listener(link, receivers, workers, advances::increment).serve(address, peer);
                return;
            }
            // A pod that is down does not wait as long.
            Duration patience = Duration.ofMinutes(task.stage() == CopyStage.sync ? 2 : 20);
            try (Caller caller = new Caller(link, peer, program, patience, workers, seconds -> {
                // The receiver ends by itself if it stands still.
                advances.increment();
                report.secondsCutOff = seconds;
            })) {
                copy(task, caller::volume, workers);
            }
        }
    }

    private void copy(CopyTask task, IntFunction<Destination> destination, Workers workers) throws IOException {
        for (int index = 0; index < task.orders().size(); index++) {
            report.volume = index;
            VolumeCopy copy = new VolumeCopy(
                    mounts.resolve("from/" + index),
                    destination.apply(index),
                    task.orders().get(index),
                    report.volumes.get(index),
                    workers,
                    advances::increment);
            countdown = copy::countDown;
            switch (task.stage()) {
                case measure -> copy.measure();
                case peek -> copy.peek();
                case provision -> copy.provision();
                case bulk -> copy.bulk(task.bandwidth());
                case sync -> copy.sync();
            }
        }
    }
}
