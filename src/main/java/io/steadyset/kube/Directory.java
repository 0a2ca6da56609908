package io.steadyset.kube;

import io.steadyset.model.Kind;
import java.util.List;

/** Which names exist, as far as is known without asking. It finds what a label selector would miss. */
public interface Directory {
    List<String> startingWith(Kind kind, String namespace, String prefix);
}
