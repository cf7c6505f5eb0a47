/** Offers training once the data has outgrown the model, and stays until it has said how that went. */
import { CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { api, dataOf, messageOf, useAction, useIsAdmin, useStatus } from "../app/api.js";

export function Training(): ReactNode {
  const isAdmin = useIsAdmin();
  const outgrown = useStatus().data?.model.outgrown ?? [];
  const train = useAction(() => dataOf(api.POST("/v1/model/train", { params: { query: { wait: "true" } } })));
  if (train.isPending) {
    return (
      <div className="banner accent" role="status">
        <Info />
        <p>
          <strong>Training…</strong> It goes on if you leave this page.
        </p>
      </div>
    );
  }
  if (outgrown.length === 0) {
    return (
      train.isSuccess && (
        <div className="banner good" role="status">
          <CircleCheck />
          <p>
            <strong>The model is trained.</strong> Entities and reviews follow it once the backlog is 0.
          </p>
        </div>
      )
    );
  }
  return (
    <div className={`banner ${train.error ? "bad" : "accent"}`}>
      {train.error ? <TriangleAlert /> : <Info />}
      <p>
        <strong>The data has outgrown the model for {outgrown.join(" and ")}.</strong>{" "}
        {train.error
          ? messageOf(train.error)
          : "Training it again is likely to match better. Stewards’ decisions stay."}
      </p>
      {isAdmin && (
        <button type="button" onClick={() => train.mutate()}>
          Train
        </button>
      )}
    </div>
  );
}
