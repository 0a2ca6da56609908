package io.steadyset.reconcile;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.dependent.Batch;
import io.steadyset.kube.Api;
import io.steadyset.model.Target;
import io.steadyset.operation.Action;
import io.steadyset.operation.Reply;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** @param workflow has the dependent resources make a batch's writes, with the SDK or without */
public record LiveEffects(Api api, Consumer<Batch> workflow, DrainLine line, Supplier<Instant> now) implements Effects {
    @Override
    public void write(List<Target> targets, BiConsumer<Target, ObjectNode> landed) {
        Batch batch = new Batch(api, targets);
        try {
            workflow.accept(batch);
        } finally {
            batch.answers().forEach(landed);
        }
    }

    @Override
    public Optional<Reply> call(Action.Call call) {
        return line.ask(call.pod(), call.call(), call.defaultMethod(), now.get());
    }
}
