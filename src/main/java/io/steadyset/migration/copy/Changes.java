package io.steadyset.migration.copy;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a pass has to do: the files of the old volume that are not proven, and the names that it no longer has. Each comes with its
 * parent directories, whose times the work changes, and with its other hard links, since renaming a directory changes no ctime below it.
 */
final class Changes {
    private final Tree from;
    private final Map<String, Entry> unproven = new ConcurrentHashMap<>();
    private final Set<String> gone = new HashSet<>();
    private final LongAdder bytes = new LongAdder();

    private Changes(Tree from) {
        this.from = from;
    }

    /**
     * @param leftAlone the names in the new volume's root that are its file system's own
     * @param check is called for each file that has no proof
     */
    static Changes find(
            Tree from, Destination to, List<String> leftAlone, Workers workers, Runnable advanced, Tree.Visitor check)
            throws IOException {
        Changes changes = new Changes(from);
        SumIndex proven = new SumIndex(to.ask(new Request.Begin(leftAlone)).bytes());
        byte[] found = new byte[proven.size()];
        Map<String, Entry> provenLinks = new ConcurrentHashMap<>();
        from.walk(workers, (name, entry) -> {
            advanced.run();
            changes.bytes.add(entry.share());
            int at = proven.indexOf(entry.version(name));
            if (at >= 0) {
                found[at] = 1;
                if (entry.hasOtherNames()) provenLinks.put(name, entry);
                return;
            }
            check.visit(name, entry);
            changes.unproven.put(name, entry);
        });
        for (String name : List.copyOf(changes.unproven.keySet())) changes.addParents(name);
        for (String name : to.ask(new Request.Doubts(found)).names()) changes.add(name);
        Set<List<Long>> linked = changes.unproven.values().stream()
                .filter(Entry::hasOtherNames)
                .map(Entry::file)
                .collect(Collectors.toSet());
        for (Map.Entry<String, Entry> link : provenLinks.entrySet())
            if (linked.contains(link.getValue().file())) changes.add(link.getKey());
        return changes;
    }

    /** Returns false if the name leads through anything but directories. */
    private boolean addParents(String name) throws IOException {
        String parent = Tree.parentOf(name);
        if (parent.isEmpty()) return true;
        Entry entry = add(parent);
        return entry != null && entry.directory();
    }

    private @Nullable Entry add(String name) throws IOException {
        if (unproven.containsKey(name) || gone.contains(name)) return unproven.get(name);
        Entry entry = addParents(name) && !from.leftOut().contains(name) ? from.at(name) : null;
        if (entry == null) gone.add(name);
        else unproven.put(name, entry);
        return entry;
    }

    /** Parents first. A file whose directory has gone since it was seen is left for the next pass. */
    List<Request.File> files() throws IOException {
        List<Request.File> files = new ArrayList<>();
        Set<String> directories = new HashSet<>(Set.of(""));
        for (String name : unproven.keySet().stream().sorted().toList()) {
            Entry entry = requireNonNull(unproven.get(name));
            if (!directories.contains(Tree.parentOf(name))) continue;
            if (entry.directory()) directories.add(name);
            files.add(new Request.File(name, entry, linkOf(name, entry)));
        }
        return files;
    }

    private String linkOf(String name, Entry entry) throws IOException {
        try {
            return from.link(name, entry);
        } catch (NoSuchFileException | java.nio.file.NotLinkException replaced) {
            return "";
        }
    }

    List<String> gone() {
        return gone.stream().sorted().toList();
    }

    /** Of all files, proven or not. */
    long bytesInAll() {
        return bytes.sum();
    }
}
