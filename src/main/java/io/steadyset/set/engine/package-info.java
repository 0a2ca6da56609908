/** The one engine for every set. Start at {@link io.steadyset.set.engine.Engine}. */
@NullMarked
package io.steadyset.set.engine;

import org.jspecify.annotations.NullMarked;
