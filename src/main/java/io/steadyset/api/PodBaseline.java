package io.steadyset.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The pods as they were when work on a plan began, to compare with when it ends.
 *
 * @param spared set once a change has been made that a plain StatefulSet would have needed new pods for
 * @param restarted why each pod was replaced that has left the list since
 * @param restartedAt the template's restart annotation at the start
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@RegisterForReflection
public record PodBaseline(List<Entry> pods, @Nullable Cause spared, List<Cause> restarted, String restartedAt) {

    /** @param planned why the pod is to be replaced, if it is */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Entry(
            String name,
            String uid,
            int restartCount,
            @Nullable Cause planned) {}
}
