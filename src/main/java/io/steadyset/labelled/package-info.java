/** Plain StatefulSets that have opted in. They are only watched here; a StatefulSetChange does the work. */
@NullMarked
package io.steadyset.labelled;

import org.jspecify.annotations.NullMarked;
