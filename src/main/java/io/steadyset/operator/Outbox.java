package io.steadyset.operator;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The Events and counts that a status entails. They go out once it is stored and the reconcile has taken
 * its step. A write may be stored although it is answered with an error, so its news is kept until
 * the next reconcile has read the status.
 */
final class Outbox {
    private final Map<String, List<Runnable>> inDoubt = new HashMap<>();
    private final List<Runnable> due = new ArrayList<>();

    /** For news that depends on no status. */
    void add(Runnable news) {
        due.add(news);
    }

    boolean isEmpty() {
        return due.isEmpty();
    }

    void onceStored(String status, List<Runnable> news) {
        inDoubt.put(status, news);
    }

    void stored(String status) {
        due.addAll(inDoubt.getOrDefault(status, List.of()));
        inDoubt.clear();
    }

    void send() {
        List<Runnable> news = List.copyOf(due);
        due.clear();
        news.forEach(Runnable::run);
    }
}
