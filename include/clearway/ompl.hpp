/* Makes OMPL's geometric planners take only proved states and motions:
 *
 *     auto adapter = clearway::attach(setup, robot, world);
 *
 * Header-only C++17. The program links OMPL; Clearway's libraries do not.
 * See docs/guides/ompl.md. */
#ifndef CLEARWAY_OMPL_HPP
#define CLEARWAY_OMPL_HPP

#include <clearway/arm.h>
#include <clearway/checker.h>
#include <clearway/guess.h>
#include <clearway/ompl_layout.hpp>

#include <ompl/base/ScopedState.h>
#include <ompl/control/SpaceInformation.h>
#include <ompl/geometric/SimpleSetup.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <list>
#include <memory>
#include <mutex>

namespace clearway
{

/* True only if the whole path is proved free and within the space's bounds. */
struct [[nodiscard]] PathProof {
    cw_result result = CW_RESULT_INIT; /* of the first segment that is not proved */
    std::string why;                   /* one line; empty if the path is proved */

    explicit operator bool() const
    {
        return result.verdict == CW_VERDICT_FREE;
    }
};

/* Answers OMPL's questions about one robot in one world, which it keeps alive. Any number of
 * threads may call it at once, and each query sees the world as it then is. */
class OmplAdapter
{
public:
    using State = ompl::base::State;
    using Path = ompl::geometric::PathGeometric;

    /* Throws ompl::Exception, naming the cause, if the space does not move as the robot does or no
     * checker can be made. Add no dimensions to the space afterwards. */
    OmplAdapter(const ompl::base::StateSpacePtr &space, cw_robot *robot, cw_world *world,
                const cw_checker_def &def = CW_CHECKER_DEF_INIT)
        : space_(space), layout_(space.get(), detail::coordinatesOf(robot)), robot_(robot),
          world_(world), def_(def)
    {
        cw_error error;
        idle_.emplace_back();
        if (!start(idle_.front(), error))
            detail::refuse(error.message);
    }

    /* Whether the state is within bounds and proved free. */
    bool isValid(const State *state) const
    {
        return checkMotion(state, state);
    }

    /* Whether both ends are within bounds, and the motion is proved free in both directions. */
    bool checkMotion(const State *from, const State *to) const
    {
        Lease lease(*this);
        return lease.load(from, to) && lease.prove().verdict == CW_VERDICT_FREE;
    }

    /* A guess (<clearway/guess.h>), which may be wrong either way. False for a rigid robot. */
    bool seemsBlocked(const State *from, const State *to) const
    {
        if (cw_robot_motion(robot_) != CW_MOTION_JOINTS)
            return false;
        Lease lease(*this);
        return lease.load(from, to) && lease.guessContact() >= 0;
    }

    /* A proved lower bound on the distance to the world, whatever the margin; 0 if none is. */
    double clearance(const State *state) const
    {
        Lease lease(*this);
        lease.load(state, state);
        return lease.clearance();
    }

    /* For a motion that is not free: returns a time, and writes OMPL's state at that time to `last`
     * unless it is null. checkMotion(from, last) then holds, or else the time is 0 and the state is
     * `from`. `last` may be either end. */
    double lastValid(const State *from, const State *to, State *last) const
    {
        ompl::base::ScopedState<> trial(space_);
        const double limit = freeUntil(from, to, trial.get());

        /* The state at the limit is rounded, and all but touches. Back away until one is proved. */
        for (const double share : {1.0, 0.999, 0.99, 0.9, 0.5, 0.1}) {
            const double time = share * limit;
            if (!(time > 0))
                break;
            space_->interpolate(from, to, time, trial.get());
            if (!checkMotion(from, trial.get()))
                continue;
            if (last)
                space_->copyState(last, trial.get());
            return time;
        }
        if (last && last != from)
            space_->copyState(last, from);
        return 0;
    }

    /* Proves a path exactly as it stands. Throws ompl::Exception if it is of another space. */
    PathProof prove(const Path &path) const
    {
        requireOwn(path);
        PathProof proof;
        const size_t count = path.getStateCount();
        if (count == 0)
            proof.why = "the path has no states";
        Lease lease(*this);
        for (size_t i = 0; i < count - (count > 1) && proof.why.empty(); i++) {
            const bool inside =
                lease.load(path.getState(i), path.getState(std::min(i + 1, count - 1)));
            proof.result = inside ? lease.prove() : PathProof().result;
            if (proof)
                continue;
            proof.result.segment = i;
            proof.why = "segment " + std::to_string(i) + ": " +
                        (inside ? lease.describe(proof.result) : "a state is out of bounds");
        }
        return proof;
    }

    /* Writes a path's packed states as a controller must be given them, and proves those very
     * numbers. OMPL keeps a continuous joint within half a turn of 0, and these are unwound. `rows`
     * is left empty unless they are proved. Throws as prove() does. */
    PathProof exportRows(const Path &path, std::vector<double> &rows) const
    {
        rows.clear();
        PathProof proof = prove(path);
        if (!proof)
            return proof;
        std::vector<double> all = unwoundRows(path);
        Lease lease(*this);
        proof.result = lease.path(all, path.getStateCount());
        if (proof)
            rows.swap(all);
        else
            proof.why = "once unwound: " + lease.describe(proof.result);
        return proof;
    }

    /* Runs `change` on a copy of the path, and adopts the copy only if it is proved. Returns the
     * proof of the path as it is left. */
    PathProof modify(Path &path, const std::function<void(Path &)> &change) const
    {
        Path copy(path);
        change(copy);
        PathProof proof = prove(copy);
        if (!proof)
            return prove(path);
        path = copy;
        return proof;
    }

    /* modify() with OMPL's PathSimplifier, which gets about `seconds`. */
    PathProof simplify(Path &path, double seconds) const
    {
        return modify(path, [seconds](Path &copy) {
            ompl::geometric::PathSimplifier(copy.getSpaceInformation()).simplify(copy, seconds);
        });
    }

    /* Shortens an arm's path on guesses (<clearway/guess.h>), which is far quicker than simplify(),
     * and keeps `clearance` beyond the margin where it can. It adopts only a path that is proved,
     * and no longer by the space's measure. Returns the proof of the path as it is left. Throws as
     * prove() does. */
    PathProof shorten(Path &path, double clearance = 0) const
    {
        requireOwn(path);
        cw_guess_request request = CW_GUESS_REQUEST_INIT;
        request.clearance = clearance;
        for (; request.round < shorteningRounds && path.getStateCount() > 2; request.round++) {
            const Path shorter = guessShorter(path, request);
            PathProof proof = shorter.length() <= path.length() ? prove(shorter) : PathProof();
            if (proof) {
                path = shorter;
                return proof;
            }
        }
        return prove(path);
    }

    /* The latest failure of a query, or CW_OK. A query that fails answers "not free" and does not
     * throw, since an exception inside a planner with threads ends the program. */
    cw_error lastError() const
    {
        const std::lock_guard<std::mutex> lock(mutex_);
        return lastError_;
    }

private:
    static constexpr uint32_t shorteningRounds = 3;

    struct Worker {
        std::unique_ptr<cw_checker, void (*)(cw_checker *)> checker{nullptr, cw_checker_destroy};
        std::vector<double> from;
        std::vector<double> to;
    };

    /* The sole use of a worker, which is made if none is idle. */
    class Lease
    {
    public:
        explicit Lease(const OmplAdapter &owner) : owner_(owner)
        {
            error_.status = CW_OK;
            {
                const std::lock_guard<std::mutex> lock(owner_.mutex_);
                if (owner_.idle_.empty())
                    owner_.idle_.emplace_back();
                held_.splice(held_.begin(), owner_.idle_, owner_.idle_.begin());
            }
            if (!checker())
                owner_.start(held_.front(), error_);
        }

        ~Lease()
        {
            const std::lock_guard<std::mutex> lock(owner_.mutex_);
            if (error_.status != CW_OK)
                owner_.lastError_ = error_;
            owner_.idle_.splice(owner_.idle_.begin(), held_);
        }

        /* Takes the ends for the queries below. Returns whether both are within bounds. */
        bool load(const State *from, const State *to)
        {
            const bool first = owner_.read(from, held_.front().from);
            return owner_.read(to, held_.front().to) && first;
        }

        /* Planners check a motion one way and travel it the other. Putting the ends in order makes
         * the verdict the same both ways, even within the tolerance. */
        cw_result prove()
        {
            const Worker &ends = held_.front();
            const bool reversed = ends.to < ends.from;
            const std::vector<double> &from = reversed ? ends.to : ends.from;
            const std::vector<double> &to = reversed ? ends.from : ends.to;
            cw_result result = motion(from, to);
            if (result.verdict == CW_VERDICT_FREE && owner_.layout_.holdsAttitude(from, to))
                result = heldMotions(from, to);
            if (reversed && result.verdict == CW_VERDICT_BLOCKED)
                result.time = 1 - result.time;
            return result;
        }

        /* OMPL's simplifier pulls a path to within the tolerance, where the same motion written
         * another way may get the other verdict. A finer tolerance then has the last word. */
        cw_result path(const std::vector<double> &rows, size_t count)
        {
            cw_result result = CW_RESULT_INIT;
            if (checker())
                cw_check_path(checker(), rows.data(), count, nullptr, &result, &error_);
            if (result.verdict != CW_VERDICT_BLOCKED)
                return result;
            cw_checker_info info = CW_CHECKER_INFO_INIT;
            cw_checker_get_info(checker(), &info);
            cw_checker_def def = CW_CHECKER_DEF_INIT;
            def.margin = info.margin;
            def.self_margin = info.self_margin;
            def.tolerance = info.tolerance / 4096;
            cw_checker *finer = nullptr;
            cw_result again = CW_RESULT_INIT;
            if (cw_checker_create(cw_checker_robot(checker()), cw_checker_world(checker()), &def,
                                  &finer, nullptr) == CW_OK)
                cw_check_path(finer, rows.data(), count, nullptr, &again, nullptr);
            cw_checker_destroy(finer);
            return again.verdict == CW_VERDICT_FREE ? again : result;
        }

        double prefix()
        {
            double until = 0;
            cw_result result = CW_RESULT_INIT;
            if (checker())
                cw_check_prefix(checker(), held_.front().from.data(), held_.front().to.data(),
                                &until, &result, &error_);
            return until;
        }

        double clearance()
        {
            double lower = 0;
            if (checker())
                cw_check_clearance(checker(), held_.front().from.data(), nullptr, INFINITY, &lower,
                                   &error_);
            return lower;
        }

        double guessContact()
        {
            double time = -1;
            if (checker())
                cw_guess_contact(checker(), held_.front().from.data(), held_.front().to.data(),
                                 &time, &error_);
            return time;
        }

        void guessShorter(const cw_guess_request &request, const std::vector<double> &rows,
                          size_t count, cw_guessed_path &path)
        {
            if (checker())
                cw_guess_shorter(checker(), &request, rows.data(), count, &path, &error_);
        }

        std::string describe(const cw_result &result) const
        {
            if (error_.status != CW_OK)
                return error_.message;
            const char *name = cw_checker_object_name(checker(), result.object);
            const std::string verdict = cw_verdict_name(result.verdict);
            return name && result.verdict == CW_VERDICT_BLOCKED ? verdict + " by " + name : verdict;
        }

    private:
        cw_checker *checker() const
        {
            return held_.front().checker.get();
        }

        /* A call that fails leaves the verdict undecided. */
        cw_result motion(const std::vector<double> &from, const std::vector<double> &to)
        {
            cw_result result = CW_RESULT_INIT;
            if (checker())
                cw_check_motion(checker(), from.data(), to.data(), &result, &error_);
            return result;
        }

        /* OMPL makes a tiny turn by sliding with the first attitude and snapping to the second on
         * arrival. Proves the slide and the snap for each direction of travel. */
        cw_result heldMotions(const std::vector<double> &from, const std::vector<double> &to)
        {
            const std::vector<double> arrived = owner_.layout_.withAttitude(to, from);
            const std::vector<double> returned = owner_.layout_.withAttitude(from, to);
            cw_result result = motion(from, arrived);
            if (result.verdict == CW_VERDICT_FREE)
                result = motion(returned, to);
            if (result.verdict == CW_VERDICT_FREE) {
                result = motion(from, returned);
                result.time = 0;
            }
            if (result.verdict == CW_VERDICT_FREE) {
                result = motion(arrived, to);
                result.time = 1;
            }
            return result;
        }

        const OmplAdapter &owner_;
        std::list<Worker> held_; /* of one, so that handing it back cannot fail */
        cw_error error_;
    };

    bool start(Worker &worker, cw_error &error) const
    {
        cw_checker *checker = nullptr;
        cw_checker_create(robot_, world_, &def_, &checker, &error);
        worker.checker.reset(checker);
        return checker != nullptr;
    }

    /* Returns whether the state is within the space's bounds and the robot's limits. */
    bool read(const State *state, std::vector<double> &values) const
    {
        layout_.read(state, values);
        return cw_robot_validate_state(robot_, values.data(), nullptr) == CW_OK &&
               layout_.withinLimits(values) && space_->satisfiesBounds(state);
    }

    void requireOwn(const Path &path) const
    {
        if (path.getSpaceInformation()->getStateSpace() != space_)
            detail::refuse("the path belongs to another state space");
    }

    /* As they stand if a state is not valid. */
    std::vector<double> unwoundRows(const Path &path) const
    {
        std::vector<double> rows;
        std::vector<double> row;
        bool valid = true;
        for (size_t i = 0; i < path.getStateCount(); i++) {
            valid &= read(path.getState(i), row);
            rows.insert(rows.end(), row.begin(), row.end());
        }
        if (valid)
            cw_robot_unwind(robot_, rows.data(), path.getStateCount());
        return rows;
    }

    /* It has the very ends of `path`, or no states if there is no guess. */
    Path guessShorter(const Path &path, const cw_guess_request &request) const
    {
        cw_guessed_path guessed = {};
        const std::unique_ptr<cw_guessed_path, void (*)(cw_guessed_path *)> owner(&guessed,
                                                                                  cw_guess_free);
        Lease(*this).guessShorter(request, unwoundRows(path), path.getStateCount(), guessed);
        Path shorter(path.getSpaceInformation());
        if (guessed.count == 0)
            return shorter;
        shorter.append(path.getState(0));
        ompl::base::ScopedState<> state(space_);
        for (size_t i = 1; i + 1 < guessed.count; i++) {
            layout_.writeJoints(guessed.states + i * cw_robot_dof(robot_), state.get());
            shorter.append(state.get());
        }
        shorter.append(path.getState(path.getStateCount() - 1));
        return shorter;
    }

    /* About the time at which a motion first meets the world or leaves the bounds. */
    double freeUntil(const State *from, const State *to, State *scratch) const
    {
        Lease lease(*this);
        if (lease.load(from, to))
            return lease.prefix();
        if (!lease.load(from, from) || !layout_.canInterpolateTo(to))
            return 0;
        double inside = 0;
        for (int halvings = 1; halvings <= 24; halvings++) {
            const double time = inside + std::ldexp(1, -halvings);
            space_->interpolate(from, to, time, scratch);
            if (lease.load(from, scratch))
                inside = time;
        }
        space_->interpolate(from, to, inside, scratch);
        return lease.load(from, scratch) ? inside * lease.prefix() : 0;
    }

    ompl::base::StateSpacePtr space_;
    detail::Layout layout_;
    cw_robot *robot_; /* both are retained by the first worker's checker */
    cw_world *world_;
    cw_checker_def def_;
    mutable std::mutex mutex_;
    mutable std::list<Worker> idle_;
    mutable cw_error lastError_ = {CW_OK, ""};
};

using OmplAdapterPtr = std::shared_ptr<const OmplAdapter>;

/* attach() installs this and the next. `adapter` must be of the information's state space. */
class StateValidityChecker : public ompl::base::StateValidityChecker
{
public:
    StateValidityChecker(const ompl::base::SpaceInformationPtr &information, OmplAdapterPtr adapter)
        : ompl::base::StateValidityChecker(information), adapter_(std::move(adapter))
    {
        specs_.clearanceComputationType =
            ompl::base::StateValidityCheckerSpecs::BOUNDED_APPROXIMATE;
    }

    using ompl::base::StateValidityChecker::clearance;
    using ompl::base::StateValidityChecker::isValid;

    bool isValid(const ompl::base::State *state) const override
    {
        return adapter_->isValid(state);
    }

    double clearance(const ompl::base::State *state) const override
    {
        return adapter_->clearance(state);
    }

private:
    OmplAdapterPtr adapter_;
};

/* It passes only proved motions, and turns most of an arm's others down on a guess. The first few
 * such guesses are put to the test, and then some, and after one that is wrong none counts. So no
 * passage stays closed. */
class MotionValidator : public ompl::base::MotionValidator
{
public:
    MotionValidator(const ompl::base::SpaceInformationPtr &information, OmplAdapterPtr adapter)
        : ompl::base::MotionValidator(information), adapter_(std::move(adapter))
    {
    }

    bool checkMotion(const ompl::base::State *from, const ompl::base::State *to) const override
    {
        if (guessesMislead_ || !adapter_->seemsBlocked(from, to))
            return counted(adapter_->checkMotion(from, to));
        const uint64_t count = guessedBlocked_++;
        const bool audited = count < auditPeriod || count % auditPeriod == 0;
        const bool proved = audited && adapter_->checkMotion(from, to);
        if (proved)
            guessesMislead_ = true;
        return counted(proved);
    }

    /* This makes no guess. */
    bool checkMotion(const ompl::base::State *from, const ompl::base::State *to,
                     std::pair<ompl::base::State *, double> &lastValid) const override
    {
        if (counted(adapter_->checkMotion(from, to)))
            return true;
        lastValid.second = adapter_->lastValid(from, to, lastValid.first);
        return false;
    }

private:
    static constexpr uint64_t auditPeriod = 7; /* a prime, to fall in with no planner's turns */

    bool counted(bool proved) const
    {
        __atomic_fetch_add(proved ? &valid_ : &invalid_, 1, __ATOMIC_RELAXED);
        return proved;
    }

    OmplAdapterPtr adapter_;
    mutable std::atomic<uint64_t> guessedBlocked_{0};
    mutable std::atomic<bool> guessesMislead_{false};
};

/* Replaces the validity checker and the motion validator. Throws as OmplAdapter's constructor does,
 * or for a space with controls, and then changes nothing. The result need not be kept. */
inline OmplAdapterPtr attach(const ompl::base::SpaceInformationPtr &information, cw_robot *robot,
                             cw_world *world, const cw_checker_def &def = CW_CHECKER_DEF_INIT)
{
    if (!information)
        detail::refuse("the space information is null");
    if (dynamic_cast<const ompl::control::SpaceInformation *>(information.get()))
        detail::refuse("cannot prove the motions of an ompl::control::SpaceInformation");
    auto adapter = std::make_shared<OmplAdapter>(information->getStateSpace(), robot, world, def);
    auto states = std::make_shared<StateValidityChecker>(information, adapter);
    information->setMotionValidator(std::make_shared<MotionValidator>(information, adapter));
    information->setStateValidityChecker(states);
    return adapter;
}

inline OmplAdapterPtr attach(ompl::geometric::SimpleSetup &setup, cw_robot *robot, cw_world *world,
                             const cw_checker_def &def = CW_CHECKER_DEF_INIT)
{
    return attach(setup.getSpaceInformation(), robot, world, def);
}

} // namespace clearway

#endif
