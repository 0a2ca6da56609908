package io.steadyset.oneoff;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.OneOff;
import io.steadyset.model.StatefulSetChange;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a StatefulSetChange keeps in the annotation {@link Keys#RECORD}, since many backups leave out the status. With
 * none, a finished change would run again, and undo those that came after it.
 *
 * @param uid the change's own when it was first seen; another after a restore
 * @param digest of its name and spec, so that an edited copy is a new change
 * @param created its place in the queue
 */
public record ChangeRecord(String uid, String digest, Instant created, Stage stage) {
    public enum Stage {
        Open,
        Applied,
        Complete,
        Failed
    }

    /** The one that it has, or else the one that it starts with. */
    public static ChangeRecord of(OneOff change) {
        String digest = Json.digest(List.of(change.name(), change.spec()));
        ObjectNode stored = Json.parseOrEmpty(change.annotation(Keys.RECORD));
        if (!stored.path("digest").asText().equals(digest))
            return new ChangeRecord(change.uid(), digest, change.created(), Stage.Open);
        return new ChangeRecord(
                stored.path("uid").asText(),
                digest,
                Instant.ofEpochMilli(stored.path("created").asLong()),
                Stream.of(Stage.values())
                        .filter(stage ->
                                stage.name().equals(stored.path("stage").asText()))
                        .findFirst()
                        .orElse(Stage.Open));
    }

    /** As far as the status says that it has come, if that is further. */
    public ChangeRecord following(OneOff change) {
        Stage reached = change.complete()
                ? Stage.Complete
                : change.finished()
                        ? Stage.Failed
                        : change instanceof StatefulSetChange edit && edit.applied() ? Stage.Applied : stage;
        return new ChangeRecord(uid, digest, created, reached);
    }

    public String text() {
        return Json.text(Json.object()
                .put("uid", uid)
                .put("digest", digest)
                .put("created", created.toEpochMilli())
                .put("stage", stage.name()));
    }
}
