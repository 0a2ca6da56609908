package io.steadyset.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Progress of the changes to claims. */
@RegisterForReflection
public record ExpansionStatus(Phase phase, String startedAt, String since, List<ClaimStatus> claims)
        implements OperationState {

    public enum Phase {
        Validating,
        Patching,
        Resizing,
        Done,
        Failed
    }

    public enum State {
        Pending,
        WaitingForBinding,
        Resizing,
        FileSystemResizePending,
        Modifying,
        Done,
        Failed
    }

    /**
     * @param lowering an earlier request of ours that was never fulfilled and is being taken back
     * @param error what the driver last reported, while it goes on trying
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record ClaimStatus(
            String name,
            String requested,
            @Nullable String capacity,
            State state,
            @Nullable String lowering,
            @Nullable String error) {}

    @Override
    public String title() {
        return "expansion";
    }
}
