/** Long lists, shown a part at a time. */
import { useInfiniteQuery } from "@tanstack/react-query";
import { type ReactElement, type ReactNode, useState } from "react";
import { number } from "./format.js";
import { Loaded } from "./states.js";

function More({
  onClick,
  busy,
  children,
}: {
  onClick(): void;
  busy?: boolean;
  children: ReactNode;
}): ReactElement {
  return (
    <div className="more">
      <button type="button" disabled={busy} onClick={onClick}>
        {children}
      </button>
    </div>
  );
}

interface PagedProps<Item> {
  name: unknown[];
  read(after: string | undefined): Promise<{ items: Item[]; next: string | null }>;
  empty: ReactNode;
  pollMs?: number;
  children(items: Item[]): ReactNode;
}

/** A list that the API pages. */
export function Paged<Item>({ name, read, empty, pollMs, children }: PagedProps<Item>): ReactElement {
  const query = useInfiniteQuery({
    queryKey: name,
    queryFn: ({ pageParam }) => read(pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next,
    refetchInterval: pollMs,
  });
  return (
    <Loaded query={query}>
      {({ pages }) => {
        const items = pages.flatMap((page) => page.items);
        return (
          <>
            {items.length === 0 && !query.hasNextPage ? empty : children(items)}
            {query.hasNextPage && (
              <More busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
                Show more
              </More>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

interface GradualProps<Item> {
  items: Item[];
  step?: number;
  children(items: Item[]): ReactNode;
}

/** A list that is all here, and may be too long to draw. */
export function Gradual<Item>({ items, step = 20, children }: GradualProps<Item>): ReactElement {
  const [shown, setShown] = useState(step);
  return (
    <>
      {children(items.slice(0, shown))}
      {items.length > shown && (
        <More onClick={() => setShown(shown + step)}>Show more ({number(items.length - shown)} left)</More>
      )}
    </>
  );
}
