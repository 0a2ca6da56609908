package io.steadyset.labelled.pending;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Works out what a request would have made of the wanted spec, from what it made of the live one. The webhook sees
 * the result of a request and never its patch, so a field takes the request's value in two cases: the request
 * changed it, or its writer is known to name it, or to have stopped naming it. Every other field stays as wanted.
 *
 * <p>{@code managedFields} says what a server-side apply names, and the last-applied annotation says it of a client-
 * side apply. For Helm 3 see {@link HelmUpdate}.
 */
final class Replay {
    /**
     * What is known of a request besides its result, as {@link Outline}s.
     *
     * @param before what its writer named last time
     * @param others what stays when the writer drops the map or list around it, as under server-side apply
     */
    record Naming(JsonNode before, JsonNode now, JsonNode others) {
        /** A patch or an edit, which names only what it changes. */
        static final Naming CHANGES = new Naming(Outline.NONE, Outline.NONE, Outline.NONE);

        boolean names() {
            return !now.isMissingNode();
        }

        boolean drops() {
            return !names() && !before.isMissingNode();
        }

        Naming of(String key) {
            return new Naming(drops() ? Outline.WHOLE : before.path(key), now.path(key), others.path(key));
        }
    }

    private static final Set<String> MAPS = Set.of("labels", "annotations", "nodeSelector", "requests", "limits");

    private Replay() {}

    static ObjectNode of(JsonNode live, JsonNode sent, JsonNode wanted, Naming naming) {
        return Json.copy(value("", live, sent, wanted, naming));
    }

    /** @param field for an item of a list, the list's name in brackets */
    private static JsonNode value(String field, JsonNode live, JsonNode sent, JsonNode wanted, Naming naming) {
        if (wanted.equals(live) || naming.now().isBoolean()) return sent;
        if (naming.drops() && (field.startsWith("[") || naming.others().isMissingNode())) return sent;
        if (!naming.names() && !naming.drops()) {
            if (sent.equals(live)) return wanted;
            // A list or a map goes with its last entry, so the wanted one may have entries left.
            if (sent.isMissingNode() && !live.isArray() && !MAPS.contains(field)) return sent;
            // "kubectl set env" edits every container, one that is to go too. Any other item is wanted again.
            if (field.startsWith("[") && wanted.isMissingNode())
                return Set.of("[containers]", "[initContainers]").contains(field) ? wanted : sent;
        }
        Map<String, JsonNode> lives = Outline.members(field, live).orElse(null);
        Map<String, JsonNode> sents = Outline.members(field, sent).orElse(null);
        Map<String, JsonNode> wanteds = Outline.members(field, wanted).orElse(null);
        if (lives == null || sents == null || wanteds == null) return naming.drops() ? wanted : sent;

        boolean list = live.isArray() || sent.isArray() || wanted.isArray();
        ObjectNode merged = Json.object();
        for (String key : order(lives.keySet(), sents.keySet(), wanteds.keySet(), naming.names())) {
            Json.put(
                    merged,
                    key,
                    value(
                            list ? "[" + field + "]" : key,
                            lives.getOrDefault(key, Outline.NONE),
                            sents.getOrDefault(key, Outline.NONE),
                            wanteds.getOrDefault(key, Outline.NONE),
                            naming.of(key)));
        }
        if (merged.isEmpty() && (list || sent.isMissingNode() || (wanted.isMissingNode() && !naming.names())))
            return Outline.NONE;
        return list ? Json.array(merged.valueStream()) : merged;
    }

    /** The order of a list is part of the revision. It is the request's if that gives one, and else the wanted one. */
    private static List<String> order(Set<String> live, Set<String> sent, Set<String> wanted, boolean named) {
        boolean reorders = !live.stream()
                .filter(sent::contains)
                .toList()
                .equals(sent.stream().filter(live::contains).toList());
        List<String> order = new ArrayList<>(named || reorders ? sent : wanted);
        List<String> rest = List.copyOf(named || reorders ? wanted : sent);
        for (int at = 0; at < rest.size(); at++) {
            if (order.contains(rest.get(at))) continue;
            int next = rest.stream()
                    .skip(at)
                    .mapToInt(order::indexOf)
                    .filter(index -> index >= 0)
                    .findFirst()
                    .orElse(order.size());
            order.add(next, rest.get(at));
        }
        return order;
    }
}
