package io.steadyset.migration.copy;

import io.steadyset.api.CopyOrder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** The side of the new volume. It does what each {@link Request} says. */
final class Receiver implements AutoCloseable {
    static final String WORK = ".steadyset-copy";
    private static final int MOST_NAMED = 10;

    final TargetMark mark;
    final BlockStore blocks;
    final RsyncServer rsync;
    private final CopyOrder order;
    private final Workers workers;
    private final Runnable advanced;
    private final Tree tree;
    private final Path work;
    private final Proofs proofs;
    private CompletableFuture<Survey> survey = new CompletableFuture<>();
    private List<Request.File> files = List.of();
    private List<String> gone = List.of();
    private Set<String> fixed = Set.of();

    /** @param found for each proof, 1 if the copy still has that version */
    @SuppressWarnings("ArrayRecordComponent")
    private record Survey(byte[] found, Collection<String> unproven) {}

    Receiver(Path volume, CopyOrder order, Workers workers, Runnable advanced) {
        this.order = order;
        this.workers = workers;
        this.advanced = advanced;
        Set<String> subPaths = new HashSet<>();
        for (String subPath : order.subPaths())
            for (String name = new String(subPath.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
                    !name.isEmpty();
                    name = Tree.parentOf(name)) subPaths.add(name);
        mark = new TargetMark(volume, order.token(), subPaths);
        tree = new Tree(volume, Set.of());
        work = volume.resolve(WORK);
        proofs = new Proofs(work.resolve("proofs"));
        blocks = new BlockStore(tree, work, new Sums(order.token()));
        rsync = new RsyncServer(volume, workers);
    }

    List<String> take() throws IOException {
        if (order.token().isEmpty()) return mark.demandEmpty();
        mark.demand(order.evidence());
        return mark.builtIn();
    }

    boolean hasWork() {
        return Files.exists(work);
    }

    Utilities.Space room() throws IOException {
        Utilities.Space free = Utilities.free(tree.root());
        Utilities.Space there = Utilities.used(tree.root());
        return new Utilities.Space(
                free.bytes() + there.bytes(), free.inodes() < 0 ? -1 : free.inodes() + there.inodes());
    }

    /** Looks at each file of this volume while the other side looks at its own. */
    byte[] begin(List<String> leftAlone) throws IOException {
        ByteArrayOutputStream originals = new ByteArrayOutputStream();
        ByteArrayOutputStream copies = new ByteArrayOutputStream();
        proofs.forEach(proof -> {
            originals.writeBytes(proof.original());
            copies.writeBytes(proof.copy());
        });
        Set<String> leftOut = new HashSet<>(leftAlone);
        leftOut.addAll(List.of("lost+found", WORK, TargetMark.name(order.token())));
        survey = workers.begin(() -> {
            SumIndex index = new SumIndex(copies.toByteArray());
            Survey result = new Survey(new byte[index.size()], new ConcurrentLinkedQueue<>());
            new Tree(tree.root(), leftOut).walk(workers, (name, entry) -> {
                advanced.run();
                int at = index.indexOf(entry.version(name));
                if (at < 0) result.unproven().add(name);
                else result.found()[at] = 1;
            });
            return result;
        });
        return originals.toByteArray();
    }

    List<String> doubts(byte[] foundThere) throws IOException {
        Survey here = Workers.result(survey);
        Set<String> doubts = new HashSet<>(here.unproven());
        AtomicInteger row = new AtomicInteger();
        proofs.forEach(proof -> {
            int at = row.getAndIncrement();
            if (foundThere[at] == 0 || here.found()[at] == 0) doubts.add(proof.name());
        });
        return List.copyOf(doubts);
    }

    List<String> arrange(List<Request.File> unproven, List<String> removed) throws IOException {
        files = unproven;
        gone = removed;
        Files.createDirectories(work);
        List<String> kubelets = new Layout(tree, work, blocks, mark.subPaths(), advanced).arrange(files, gone);
        fixed = Set.copyOf(kubelets);
        return kubelets;
    }

    List<String> prove(Set<String> unsettled, boolean last) throws IOException {
        Queue<Proofs.Proof> proven = new ConcurrentLinkedQueue<>();
        Queue<String> differing = new ConcurrentLinkedQueue<>();
        workers.forEach(files, file -> {
            advanced.run();
            String name = file.name();
            if (unsettled.contains(name)) return;
            Entry copy = tree.at(name);
            if (copy == null
                    || !(fixed.contains(name)
                            || (file.entry().sameMetadata(copy) && file.link().equals(tree.link(name, copy)))))
                differing.add(name);
            else if (!last) proven.add(new Proofs.Proof(name, file.entry().version(name), copy.version(name)));
        });
        if (!last) {
            Utilities.flush(tree.root());
            blocks.stamp();
            Set<String> outdated = new HashSet<>(gone);
            files.forEach(file -> outdated.add(file.name()));
            proofs.renew(outdated::contains, proven);
        }
        files = List.of();
        return differing.stream().limit(MOST_NAMED).toList();
    }

    void leave() throws IOException {
        tree.remove(WORK);
        mark.remove();
    }

    @Override
    public void close() {
        rsync.close();
    }
}
