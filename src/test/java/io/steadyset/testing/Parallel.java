package io.steadyset.testing;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Does the same for many things at once, most of which is waiting. */
public final class Parallel {
    private Parallel() {}

    /** Goes on after a failure, and then throws them all as one. */
    public static <T> void forEach(List<T> items, int threads, Consumer<T> action) {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        List<Throwable> failures = new CopyOnWriteArrayList<>();
        try {
            Programs.unchecked(() -> pool.invokeAll(items.stream()
                    .map(item -> Executors.callable(() -> {
                        try {
                            action.accept(item);
                        } catch (RuntimeException | AssertionError e) {
                            System.err.println("Failed: " + item + ": " + e.getMessage());
                            failures.add(new AssertionError(item + ": " + e.getMessage(), e));
                        }
                    }))
                    .toList()));
        } finally {
            pool.shutdownNow();
        }
        if (!failures.isEmpty())
            throw new AssertionError(
                    failures.size() + " of " + items.size() + " failed:\n"
                            + failures.stream().map(Throwable::getMessage).collect(Collectors.joining("\n\n")),
                    failures.get(0));
    }
}
