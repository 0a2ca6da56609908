package io.steadyset.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Why a claim does not reach the size that it asks for.
 *
 * @param onNode whether the disk has grown, and the file system has not
 * @param infeasible whether trying again is of no use
 */
public record ResizeError(String message, boolean onNode, boolean infeasible) {
    /** The gRPC codes that the kubelet calls infeasible. It tries again all the same, so the claim's state keeps cycling. */
    private static final Pattern INFEASIBLE_ON_NODE = Pattern.compile("code = (InvalidArgument|OutOfRange|NotFound)");

    static Optional<ResizeError> on(Claim claim) {
        if (!claim.capacity().below(claim.request())) return Optional.empty();
        String state = claim.status().at("/allocatedResourceStatuses/storage").asText();
        // Before Kubernetes 1.31 the state ends in Failed, and there is no condition.
        boolean givenUp = state.endsWith("Failed") || state.equals("ControllerResizeInfeasible");
        JsonNode node = claim.condition("NodeResizeError");
        if (node.isObject() && !state.equals("ControllerResizeInfeasible")) {
            String message = text(node);
            return Optional.of(new ResizeError(
                    message,
                    true,
                    givenUp || INFEASIBLE_ON_NODE.matcher(message).find()));
        }
        if (state.startsWith("Node"))
            return Optional.of(new ResizeError(state, true, true))
                    .filter(any -> givenUp || state.endsWith("Infeasible"));
        // The controller's error stays on the claim after the node has got its turn.
        JsonNode controller = claim.condition("ControllerResizeError");
        if (givenUp) return Optional.of(new ResizeError(controller.isObject() ? text(controller) : state, false, true));
        return controller.isObject() && (!state.isEmpty() || !claim.isTrue("FileSystemResizePending"))
                ? Optional.of(new ResizeError(text(controller), false, false))
                : Optional.empty();
    }

    private static String text(JsonNode condition) {
        return condition.path("message").asText(condition.path("type").asText());
    }

    /** @param size what the claim is to have */
    public String remedy(Claim claim, Size size) {
        String move = "move the data to a new volume with kubectl steadyset migrate --size " + size + ".";
        if (onNode && inUse()) return "Its driver grows a file system only as it is mounted, so restart the pod.";
        if (onNode)
            return "A smaller size does not help, and a restart may leave the pod down. Remove the cause on the node, or "
                    + move;
        if (inUse())
            return "Its driver grows only a detached volume. Scale down until the volume has grown, which can take five minutes, or "
                    + move;
        return infeasible
                ? "Remove the cause, or ask for a size that it can give; the claim has " + claim.capacity() + "."
                : "Remove that cause; the driver goes on trying.";
    }

    /** Whether the driver waits for the volume to be free. */
    public boolean inUse() {
        return message.contains("FailedPrecondition");
    }
}
