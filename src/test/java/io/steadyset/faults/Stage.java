package io.steadyset.faults;

import io.steadyset.testing.ApiProxy;
import io.steadyset.testing.Cluster;
import io.steadyset.testing.Edit;
import io.steadyset.testing.FakeQueue;
import io.steadyset.testing.OperatorProcess;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The operator that all histories share, and that any of them may kill. */
final class Stage implements AutoCloseable {
    final FakeQueue queue = new FakeQueue();
    final ApiProxy proxy;
    final OperatorProcess operator;
    /** Goes up before and after each kill, so it is odd while the counters cannot be read. */
    private final AtomicInteger life = new AtomicInteger();

    private final Map<String, AtomicInteger> tally = new ConcurrentSkipListMap<>();

    Stage(Cluster cluster, String selector) {
        queue.stats.put(Edit.MOST_REPLICAS - 1, FakeQueue.Reply.length(7));
        proxy = new ApiProxy(cluster);
        operator = new OperatorProcess(proxy.kubeconfig, Map.of("STEADYSET_SELECTOR", selector)).awaitHealthy();
    }

    synchronized void kill() {
        life.incrementAndGet();
        operator.close();
        operator.start();
        operator.awaitHealthy();
        life.incrementAndGet();
    }

    int life() {
        return life.get();
    }

    void count(String what) {
        tally.computeIfAbsent(what, any -> new AtomicInteger()).incrementAndGet();
    }

    @Override
    public void close() {
        System.out.println("Histories: " + tally);
        operator.close();
        proxy.close();
        queue.close();
    }
}
