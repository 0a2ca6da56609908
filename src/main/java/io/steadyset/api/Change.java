package io.steadyset.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One field that differs from the live set, and what changing it costs.
 *
 * @param from the live value, cut short; null where there is none
 * @param to the same of the wanted value
 * @param pods the pods that restart; in the status of a large set, empty where an earlier change has the same
 * @param approval why it waits for approval, if it does
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@RegisterForReflection
public record Change(
        String field,
        @Nullable String from,
        @Nullable String to,
        Method method,
        Cause cause,
        int restarts,
        List<String> pods,
        @Nullable String detail,
        @Nullable String approval) {

    public enum Method {
        Create,
        TakeOver,
        Update,
        Scale,
        Expand,
        Recreate,
        InPlace,
        RollingUpdate,
        Replace,
        Migrate
    }

    public static Change of(String field, Method method, Cause cause) {
        return new Change(field, null, null, method, cause, 0, List.of(), null, null);
    }

    public Change restarting(List<String> names) {
        return new Change(field, from, to, method, cause, names.size(), names, detail, approval);
    }

    public Change withoutPods() {
        return new Change(field, from, to, method, cause, restarts, List.of(), detail, approval);
    }

    public Change explained(String text) {
        return new Change(field, from, to, method, cause, restarts, pods, text, approval);
    }

    public Change awaiting(String why) {
        return new Change(field, from, to, method, cause, restarts, pods, detail, why);
    }

    public Change between(@Nullable String live, @Nullable String wanted) {
        return new Change(field, live, wanted, method, cause, restarts, pods, detail, approval);
    }
}
