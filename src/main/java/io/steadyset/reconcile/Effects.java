package io.steadyset.reconcile;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Target;
import io.steadyset.operation.Action;
import io.steadyset.operation.Reply;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** The only ways in which a step reaches the world. */
public interface Effects {
    /** Hands over each answer, up to the first write that fails. */
    void write(List<Target> targets, BiConsumer<Target, ObjectNode> landed);

    /** Empty until this very instance of the pod has answered this call. */
    Optional<Reply> call(Action.Call call);
}
