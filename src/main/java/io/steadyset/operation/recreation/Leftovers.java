package io.steadyset.operation.recreation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Target;
import io.steadyset.operation.Operation;
import io.steadyset.operation.Step;
import io.steadyset.operation.View;
import io.steadyset.plan.Ownership;

/** Removes the marks of a recreate that is no longer under way: those that a backup has brought back, or whose removal was refused. */
public final class Leftovers implements Operation {
    @Override
    public Step next(View view) {
        LiveSet set = view.set();
        boolean change = view.kind() == Kind.CHANGE;
        if (set == null || (!change && !Ownership.owns(view.resource(), set))) return Step.IDLE;
        if (set.midRecreate() && !(change && Recreate.isOwned(set))) return unmark(set);
        return view.status().leftovers == null ? Step.IDLE : new Surroundings(view, set).sweep();
    }

    private static Step unmark(LiveSet set) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata")
                .<ObjectNode>set("finalizers", Json.tree(Orphaning.unguarded(set)))
                .putObject("annotations")
                .putNull(Keys.REPLACES);
        return Step.begin()
                .write(Target.patch(Kind.STATEFUL_SET, set, patch))
                .acted("Updating", "removing the marks of an earlier recreate");
    }
}
