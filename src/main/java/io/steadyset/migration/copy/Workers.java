package io.steadyset.migration.copy;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** The threads of a Job. There are more than processors, since most of them wait for a disk. */
final class Workers implements AutoCloseable {
    static final int COUNT = 4;

    private final ExecutorService pool = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "copy");
        thread.setDaemon(true);
        return thread;
    });

    interface Action<T> {
        void on(T item) throws IOException;
    }

    /** The first failure is thrown, and no further item begins after it. */
    <T> void forEach(List<T> items, Action<T> action) throws IOException {
        if (items.isEmpty()) return;
        AtomicInteger next = new AtomicInteger();
        AtomicReference<Exception> failure = new AtomicReference<>();
        Runnable work = () -> {
            try {
                for (int at = next.getAndIncrement();
                        at < items.size() && failure.get() == null;
                        at = next.getAndIncrement()) action.on(items.get(at));
            } catch (IOException | RuntimeException e) {
                failure.compareAndSet(null, e);
            }
        };
        Stream.generate(() -> start(work))
                .limit(Math.min(COUNT, items.size()))
                .toList()
                .forEach(CompletableFuture::join);
        if (failure.get() instanceof IOException e) throw e;
        if (failure.get() instanceof RuntimeException e) throw e;
    }

    private CompletableFuture<Void> start(Runnable work) {
        return CompletableFuture.runAsync(work, pool);
    }

    /** Runs beside the caller. {@link #result} throws what it has thrown. */
    <T> CompletableFuture<T> begin(Callable<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        pool.execute(() -> {
            try {
                result.complete(work.call());
            } catch (Exception | Error e) {
                result.completeExceptionally(e);
            }
        });
        return result;
    }

    static <T> T result(CompletableFuture<T> work) throws IOException {
        try {
            return work.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException cause) throw cause;
            if (e.getCause() instanceof RuntimeException cause) throw cause;
            throw new CompletionException(e.getCause());
        } catch (InterruptedException e) {
            throw new java.io.InterruptedIOException();
        }
    }

    static void pause(long millis) throws IOException {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
        if (Thread.interrupted()) throw new java.io.InterruptedIOException();
    }

    @Override
    public void close() {
        pool.shutdownNow();
    }
}
