/** Every claim of every StatefulSet, and what to do about it. */
@NullMarked
package io.steadyset.plan.inventory;

import org.jspecify.annotations.NullMarked;
