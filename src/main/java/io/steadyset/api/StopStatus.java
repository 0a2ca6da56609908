package io.steadyset.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What has to be remembered between two looks at whether a member may stop, and between two members. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@RegisterForReflection
public final class StopStatus {
    /** The pod that is to stop next. */
    public String pod = "";

    /** The condition that its stop has last waited for, and since when. */
    public String condition = "";

    public String since = "";

    /** The hook that has not consented, on which pod, and what it has to show. */
    public String hook = "";

    public String objector = "";

    public String awaited = "";

    /** The pods that were leaders when the application was last asked. */
    public List<String> leaders = List.of();

    public @Nullable HandOver handOver;

    /** The member that was stopped last, until it is back. */
    public String stopped = "";

    /** Set once a Job has been created. */
    public @Nullable Boolean jobs;

    /** @param outcome empty while the last call is under way */
    public record HandOver(String firstCall, String lastCall, String outcome) {}
}
